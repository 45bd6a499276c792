// The timeline of a trace. Only the rows in view exist, and all text is set as text.

const ROW = 22; // pixels
const TALLEST = 8e6; // pixels. Browsers lay out nothing much taller, so a longer list scrolls faster.
const MOST_LISTED = 200; // objects in the table
const MARKS = { heading: " ", action: "▶", result: "└", event: "●", chatty: "○", sent: "→", received: "←" };
const $ = (id) => document.getElementById(id);

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

async function unpack(script) {
  const text = atob(script.textContent), bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

// Indented, but with what is short on one line.
function pretty(value, indent = "") {
  const flat = JSON.stringify(value, null, 1).replace(/\n */g, " ");
  if (flat.length < 60 || typeof value !== "object") return flat;
  const entries = Object.entries(value);
  if (indent && entries.length > 12 && entries.every(([, item]) => typeof item === "number")) return flat;
  const lines = entries.map(([key, item]) => `${indent}${key}: ${pretty(item, `${indent}  `)}`);
  return (indent && "\n") + lines.join("\n");
}

function readable(detail) {
  try {
    return detail.startsWith("{") ? pretty(JSON.parse(detail)) : detail;
  } catch {
    return detail; // it was cut short
  }
}

function glance(detail) {
  return detail.startsWith("{") ? detail.slice(1, Math.min(detail.length - 1, 400)).replace(/"(\w+)": /g, "$1=") : detail;
}

async function start(trace) {
  const rows = trace.rows.map(([ms, kind, name, isFault], step) => ({ ms, kind, name, isFault, step, detail: "" }));
  const faults = rows.filter((row) => row.isFault), list = $("list");
  let shown = [], chosen = null, yards = 60, isWhole = false;

  const placeOf = (row) => firstWhere(shown, (each) => each.step >= row.step);
  const speed = () => Math.max((shown.length * ROW - list.clientHeight) / (TALLEST - list.clientHeight), 1);

  function drawList() {
    const top = list.scrollTop * speed(), first = Math.floor(top / ROW);
    $("shown").style.top = `${list.scrollTop - (top % ROW)}px`;
    $("shown").replaceChildren(...shown.slice(first, first + Math.ceil(list.clientHeight / ROW) + 1).map((row) => {
      const time = (row.ms / 1000).toFixed(3).padStart(9);
      const line = element("div", `${time} `, element("b", `${MARKS[row.kind]} ${row.name}`), ` ${glance(row.detail)}`);
      line.className = `row ${row.kind}${row.isFault ? " fault" : ""}`;
      line.role = "option";
      line.ariaSelected = row === chosen;
      line.onclick = () => choose(row);
      return line;
    }));
  }

  function drawScene() {
    const scene = chosen && sceneAt(trace, chosen.step, chosen.ms / 1000);
    const guids = new Set(chosen?.detail.match(/0x[0-9A-F]+/g));
    const vitals = (it) => (it.vitals ? `level ${it.vitals[0]}, health ${it.vitals[1]}/${it.vitals[2]}` : "");
    drawMap($("map"), scene, yards, (track) => guids.has(track.guid));
    const bot = scene?.bot, others = scene?.others ?? [];
    $("status").textContent = bot
      ? `${bot.track.name}: map ${bot.map} (${[bot.x, bot.y, bot.z].map((v) => (v ?? NaN).toFixed(2)).join(", ")}), ${vitals(bot)}`
      : "The bot is not in the world yet.";
    $("sight-title").textContent = `In sight: ${others.length}`;
    $("sight").replaceChildren(...others.slice(0, MOST_LISTED).map((it) => {
      const { name, kind, entry, guid } = it.track;
      const what = `${kind} ${entry || ""}`.trim();
      const cells = [name, what === name ? "" : what, `${it.distance.toFixed(1)} yd`, vitals(it)];
      const line = element("tr", ...cells.map((text) => element("td", text)));
      line.title = "Search for it";
      line.onclick = () => { $("search").value = `"${guid} "`; filter(); };
      return line;
    }));
  }

  function reveal(row, always) {
    const top = placeOf(row) * ROW, seen = list.scrollTop * speed();
    if (always || top < seen || top + ROW > seen + list.clientHeight) list.scrollTop = (top - list.clientHeight / 2) / speed();
  }

  function choose(row) {
    if (!row) return;
    chosen = row;
    $("moment").value = row.ms;
    $("title").textContent = `${(row.ms / 1000).toFixed(3)} s ${MARKS[row.kind]} ${row.name}`;
    $("detail").textContent = readable(row.detail);
    reveal(row);
    drawList();
    drawScene();
  }

  function filter() {
    const boxes = document.querySelectorAll("#filters :checked");
    const kinds = new Set(["heading", ...[...boxes].flatMap((box) => box.value.split(" "))]);
    const terms = !isWhole ? [] : [...$("search").value.toLowerCase().matchAll(/(-(?=[^\d\s]))?(?:"([^"]*)"|(\S+))/g)];
    shown = rows.filter((row) => kinds.has(row.kind) && terms.every(([, not, phrase, word]) => {
      row.text ??= `${row.name} ${row.detail}`.toLowerCase();
      return row.text.includes(phrase ?? word) !== Boolean(not);
    }));
    $("count").textContent = `${shown.length.toLocaleString("en")} of ${rows.length.toLocaleString("en")} rows`;
    $("spacer").style.height = `${Math.min(shown.length * ROW, TALLEST)}px`;
    if (chosen) reveal(chosen, true);
    drawList();
  }

  function zoom(factor) {
    yards = Math.min(Math.max(yards * factor, 4), 4000);
    drawScene();
  }

  list.onscroll = drawList;
  list.onkeydown = (event) => {
    const page = Math.floor(list.clientHeight / ROW);
    const by = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: Infinity, Home: -Infinity }[event.key];
    if (!by || !chosen) return;
    event.preventDefault();
    const at = placeOf(chosen), isHidden = shown[at] !== chosen;
    choose(shown[Math.min(Math.max(at + by - (isHidden && by > 0), 0), shown.length - 1)]);
  };
  $("filters").oninput = filter;
  $("moment").max = rows.at(-1)?.ms ?? 0;
  $("moment").oninput = ({ target }) => choose(shown[Math.max(firstWhere(shown, (row) => row.ms > target.valueAsNumber) - 1, 0)]);
  $("fault").hidden = !faults.length;
  $("fault").onclick = () => choose(faults.find((row) => row.step > chosen.step) ?? faults[0]);
  $("nearer").onclick = () => zoom(1 / 1.5);
  $("farther").onclick = () => zoom(1.5);
  $("map").onwheel = (event) => { event.preventDefault(); zoom(event.deltaY > 0 ? 1.2 : 1 / 1.2); };
  onresize = () => { drawList(); drawScene(); };

  // A session may hold many checks. The one that failed is its last.
  const heading = rows.findLast((row) => row.kind === "heading");
  const last = (test) => rows.findLast((row) => row.step > (heading?.step ?? -1) && test(row));
  filter();
  chosen = last((row) => row.isFault) ?? last((row) => row.kind === "result") ?? shown.at(-1);
  list.focus();

  const away = (index) => Math.abs((index + 0.5) * trace.part - chosen.step);
  const parts = [...document.querySelectorAll(".details").entries()].sort(([a], [b]) => away(a) - away(b));
  for (const [turn, [index, script]] of parts.entries()) {
    (await unpack(script)).forEach((detail, at) => { rows[index * trace.part + at].detail = detail; });
    if (turn > 0) {
      drawList();
    } else {
      choose(chosen);
      performance.mark("opened");
    }
  }
  isWhole = true;
  if ($("search").value) filter();
  if (chosen && !$("detail").textContent) choose(chosen);
  document.body.dataset.ready = Math.round(performance.now());
}

unpack($("content")).then(start).catch((error) => { $("count").textContent = `This page cannot be read: ${error}`; });

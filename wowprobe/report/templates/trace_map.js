// The map of a trace: the bot and what it sees at one step, with north up and west to the left.
"use strict";

const TRAIL = 400; // frames of the bot's way that are drawn
const LABELS = 14; // objects that get their name
const COLORS = { bot: "blue", player: "good", creature: "bad", "game object": "odd" };

// The first index whose item passes the test, in a list in which all later ones pass too.
function firstWhere(list, test) {
  let low = 0, high = list.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(list[middle])) high = middle; else low = middle + 1;
  }
  return low;
}

function alongCourse([points, start, duration, cyclic], seconds) {
  const lengths = points.slice(1).map((to, i) => Math.hypot(...to.map((v, k) => v - points[i][k])));
  const done = duration ? Math.max(seconds - start, 0) / duration : 1;
  let left = lengths.reduce((a, b) => a + b, 0) * (cyclic ? done % 1 : Math.min(done, 1));
  for (const [i, length] of lengths.entries()) {
    if (length && left <= length) {
      const from = points[i], to = points[i + 1];
      const [x, y, z] = from.map((v, k) => v + (to[k] - v) * left / length);
      return { x, y, z, facing: Math.atan2(to[1] - from[1], to[0] - from[0]) };
    }
    left -= length;
  }
  const [x, y, z] = points.at(-1);
  return { x, y, z };
}

function stateOf(track, step, seconds) {
  const index = firstWhere(track.frames, (frame) => frame[0] > step) - 1;
  if (index < 0 || (track.until !== null && track.until <= step)) return null;
  const [, map, x, y, z, facing, vitals, course] = track.frames[index];
  return { track, index, map, x, y, z, facing, vitals, ...(course && alongCourse(course, seconds)) };
}

function sceneAt(trace, step, seconds) {
  const bot = stateOf(trace.bot, step, seconds);
  if (!bot) return null;
  const others = trace.others.map((track) => stateOf(track, step, seconds)).filter((it) => it?.map === bot.map);
  for (const it of others) it.distance = Math.hypot(it.x - bot.x, it.y - bot.y, it.z - bot.z);
  others.sort((a, b) => a.distance - b.distance);
  return { bot, others, volumes: trace.volumes.filter((volume) => volume.map === bot.map) };
}

function drawMap(canvas, scene, yards, mentioned) {
  const width = canvas.clientWidth, height = canvas.clientHeight, pen = canvas.getContext("2d");
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  if (!scene) return;
  const style = getComputedStyle(canvas), { bot } = scene, scale = Math.min(width, height) / 2 / yards;
  const place = (x, y) => [width / 2 - (y - bot.y) * scale, height / 2 - (x - bot.x) * scale];
  const begin = (color) => {
    pen.fillStyle = pen.strokeStyle = style.getPropertyValue(`--${color}`);
    pen.beginPath();
  };
  const taken = [];
  const label = (text, x, y) => {
    const half = pen.measureText(text).width / 2;
    if (taken.some(([a, b, c]) => Math.abs(a - x) < half + c + 4 && Math.abs(b - y) < 13)) return false;
    taken.push([x, y, half]);
    pen.fillText(text, x, y);
    return true;
  };
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "12px system-ui, sans-serif";
  pen.textAlign = "center";

  for (const { id, outline } of scene.volumes) {
    begin("blue");
    const corners = outline.map((corner) => place(...corner));
    for (const corner of corners) pen.lineTo(...corner);
    pen.closePath();
    pen.stroke();
    pen.globalAlpha = 0.1;
    pen.fill();
    pen.globalAlpha = 1;
    label(`trigger ${id}`, ...corners.reduce((top, c) => (c[1] - 5 < top[1] ? [c[0], c[1] - 5] : top), [0, Infinity]));
  }

  begin("dim");
  for (const [, map, x, y, , , , , placed] of bot.track.frames.slice(Math.max(bot.index - TRAIL, 0), bot.index + 1)) {
    if (map === bot.map) pen[placed ? "moveTo" : "lineTo"](...place(x, y));
  }
  pen.stroke();

  for (const [rank, it] of [bot, ...scene.others].entries()) {
    const [x, y] = place(it.x, it.y), size = it === bot ? 6 : 4, isDead = it.vitals?.[1] === 0;
    begin((!isDead && COLORS[it.track.kind]) || "dim");
    if (it.vitals) pen.arc(x, y, size, 0, 7); else pen.rect(x - 3, y - 3, 6, 6);
    pen.fill();
    if (it.vitals && !isDead) {
      pen.moveTo(x, y);
      pen.lineTo(x - Math.sin(it.facing) * size * 2.5, y - Math.cos(it.facing) * size * 2.5);
      pen.stroke();
    }
    const isMentioned = mentioned(it.track);
    if (isMentioned) {
      pen.beginPath();
      pen.arc(x, y, size + 5, 0, 7);
      pen.stroke();
    }
    if (rank <= LABELS || isMentioned) [-size - 8, size + 16].some((dy) => label(it.track.name, x, y + dy));
  }

  const bar = [1000, 500, 200, 100, 50, 20, 10, 5, 2, 1].find((length) => length <= yards / 2);
  begin("dim");
  pen.fillRect(12, height - 12, bar * scale, 2);
  pen.textAlign = "left";
  pen.fillText(`${bar} yd`, 12, height - 18);
  pen.fillText("↑ N", 12, 20);
}

name: wowprobe lint
description: Says what a pull request's SQL changes for players, and what it breaks.

inputs:
  tables:
    description: The world database's files, folders or URLs, one a line, in the order to apply.
    required: true
  data:
    description: The folder of the client's AreaTrigger.dbc and Map.dbc.
  build:
    description: 5875, 8606 or 12340.
  patch:
    description: vmangos's WowPatch.
  core:
    description: The emulator, if its tables do not tell.
  base:
    description: The commit to compare with. Check out with a fetch-depth that includes it.
    default: HEAD^1
  strict:
    description: Whether a warning fails the job too.
    default: "true"

outputs:
  markdown:
    description: The path of the report, which is fit to be a comment.
    value: ${{ steps.lint.outputs.markdown }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.12"
        update-environment: false
    - name: Install wowprobe
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/wowprobe"
        "$RUNNER_TEMP/wowprobe/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
    - id: lint
      name: Lint the change
      shell: bash
      # Inputs come through the environment, so that the shell never reads them as code.
      env:
        LINT_TABLES: ${{ inputs.tables }}
        LINT_DATA: ${{ inputs.data }}
        LINT_BUILD: ${{ inputs.build }}
        LINT_PATCH: ${{ inputs.patch }}
        LINT_CORE: ${{ inputs.core }}
        LINT_BASE: ${{ inputs.base }}
        LINT_STRICT: ${{ inputs.strict }}
      run: |
        if ! base=$(git rev-parse --quiet --verify --end-of-options "$LINT_BASE^{commit}"); then
          echo "::error::The checkout lacks the base commit. Give actions/checkout fetch-depth: 2."
          exit 2
        fi
        work=$(mktemp -d "$RUNNER_TEMP/lint.XXXXXX")
        mkdir "$work/base"
        options=(--format=github "--markdown=$work/report.md")
        while read -r path; do
          [ -n "$path" ] || continue
          options+=("--tables=$path")
          if git cat-file -e "$base:./$path" 2>/dev/null; then
            git --literal-pathspecs --work-tree="$work/base" restore --source="$base" -- "$path"
            options+=("--base=$work/base/$path")
          elif ! git cat-file -e "HEAD:./$path" 2>/dev/null; then
            options+=("--base=$path")
          fi
        done <<< "$LINT_TABLES"
        [ -z "$LINT_DATA" ] || options+=("--data=$LINT_DATA")
        [ -z "$LINT_BUILD" ] || options+=("--build=$LINT_BUILD")
        [ -z "$LINT_PATCH" ] || options+=("--patch=$LINT_PATCH")
        [ -z "$LINT_CORE" ] || options+=("--core=$LINT_CORE")
        [ "$LINT_STRICT" = false ] || options+=(--strict)
        status=0
        "$RUNNER_TEMP/wowprobe/bin/wowprobe" lint "${options[@]}" || status=$?
        if [ -f "$work/report.md" ]; then
          cat "$work/report.md" >> "$GITHUB_STEP_SUMMARY"
          echo "markdown=$work/report.md" >> "$GITHUB_OUTPUT"
        fi
        exit "$status"

name: sitecrawl
description: Crawl a site or a build folder, and write sitemap.xml, llms.txt and llms-full.txt.
branding: { icon: map, color: blue }

inputs:
  url:
    description: The site's address, or the path of a build folder.
    required: true
  base-url:
    description: The public address of a build folder.
    default: ""
  output:
    description: The folder for the files and the snapshot.
    default: sitecrawl-output
  max-time:
    description: Stop after this long. The next job goes on from there.
    default: 5h
  arguments:
    description: Further options, one on each line, like --max-pages=500.
    default: ""
  artifact:
    description: The name under which the files are uploaded. It also keeps the snapshots of several sites apart.
    default: sitecrawl

outputs:
  paused:
    description: "true if max-time stopped the crawl before it was finished."
    value: ${{ steps.crawl.outputs.paused }}

runs:
  using: composite
  steps:
    # The runner's own Python may be too old. The job's later steps keep theirs.
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        update-environment: false

    - name: Install sitecrawl
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/sitecrawl"
        "$RUNNER_TEMP/sitecrawl/bin/pip" install --quiet "$GITHUB_ACTION_PATH"

    # A job that has put the folder there itself has a better copy than the cache.
    - name: Restore the snapshot
      if: hashFiles(format('{0}/.sitecrawl/*.db', inputs.output)) == ''
      uses: actions/cache/restore@v5
      with:
        path: ${{ inputs.output }}
        key: sitecrawl/${{ inputs.artifact }}/${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: sitecrawl/${{ inputs.artifact }}/

    - name: Crawl
      id: crawl
      shell: bash
      env:
        URL: ${{ inputs.url }}
        BASE_URL: ${{ inputs.base-url }}
        OUTPUT: ${{ inputs.output }}
        MAX_TIME: ${{ inputs.max-time }}
        ARGUMENTS: ${{ inputs.arguments }}
      run: |
        if [ ! -d "$OUTPUT/.sitecrawl" ]; then
          cat >> "$GITHUB_STEP_SUMMARY" <<'NOTE'
        > [!WARNING]
        > No snapshot was found, so this crawl has no history and no guard against a shrunken site. That is right for a first
        > run. Otherwise GitHub has dropped the cache, as it does after seven days without use; `docs/schedule.md` says how to keep it.

        NOTE
        fi
        options=(--output "$OUTPUT" --max-time "$MAX_TIME")
        if [ -n "$BASE_URL" ]; then options+=(--base-url "$BASE_URL"); fi
        while read -r line; do
          if [ -n "$line" ]; then options+=("$line"); fi
        done <<< "$ARGUMENTS"
        log="$RUNNER_TEMP/sitecrawl.log"
        mkfifo "$log.pipe"
        tee "$log" < "$log.pipe" >&2 &
        "$RUNNER_TEMP/sitecrawl/bin/sitecrawl" crawl "$URL" "${options[@]}" 2> "$log.pipe" &
        crawl=$!
        # The signal of a cancelled job must reach the crawl.
        trap 'kill "$crawl"' INT TERM
        status=0
        wait "$crawl" || status=$?
        wait
        rm "$log.pipe"
        if grep -q '^Error: Stopped after --max-time' "$log"; then
          echo "paused=true" >> "$GITHUB_OUTPUT"
          echo "The crawl was paused after $MAX_TIME. The next job goes on from there." >> "$GITHUB_STEP_SUMMARY"
          exit 0
        fi
        grep '^Error: ' "$log" >> "$GITHUB_STEP_SUMMARY" || true
        exit "$status"

    - name: Keep the snapshot
      if: always()
      uses: actions/cache/save@v5
      with:
        path: ${{ inputs.output }}
        key: sitecrawl/${{ inputs.artifact }}/${{ github.run_id }}-${{ github.run_attempt }}

    - name: Show the changes
      if: steps.crawl.outputs.paused != 'true'
      shell: bash
      env:
        OUTPUT: ${{ inputs.output }}
      # GitHub refuses a summary of over 1 MiB.
      run: |
        "$RUNNER_TEMP/sitecrawl/bin/sitecrawl" changes "$OUTPUT" --format markdown > "$RUNNER_TEMP/changes.md"
        head -c 1000000 "$RUNNER_TEMP/changes.md" >> "$GITHUB_STEP_SUMMARY"

    - name: Upload the files
      if: steps.crawl.outputs.paused != 'true'
      uses: actions/upload-artifact@v6
      with:
        name: ${{ inputs.artifact }}
        path: ${{ inputs.output }}

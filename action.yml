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

runs:
  using: composite
  steps:
    - name: Install sitecrawl
      shell: bash
      run: |
        python3 -m venv "$RUNNER_TEMP/sitecrawl"
        "$RUNNER_TEMP/sitecrawl/bin/pip" install --quiet "$GITHUB_ACTION_PATH"

    - name: Restore the snapshot
      uses: actions/cache/restore@v4
      with:
        path: ${{ inputs.output }}
        key: sitecrawl/${{ inputs.artifact }}/${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: sitecrawl/${{ inputs.artifact }}/

    - name: Crawl
      shell: bash
      env:
        URL: ${{ inputs.url }}
        BASE_URL: ${{ inputs.base-url }}
        OUTPUT: ${{ inputs.output }}
        MAX_TIME: ${{ inputs.max-time }}
        ARGUMENTS: ${{ inputs.arguments }}
      # With exec, the signal of a cancelled job reaches the crawl.
      run: |
        options=(--output "$OUTPUT" --max-time "$MAX_TIME")
        if [ -n "$BASE_URL" ]; then options+=(--base-url "$BASE_URL"); fi
        while read -r line; do
          if [ -n "$line" ]; then options+=("$line"); fi
        done <<< "$ARGUMENTS"
        exec "$RUNNER_TEMP/sitecrawl/bin/sitecrawl" crawl "$URL" "${options[@]}"

    - name: Keep the snapshot
      if: always()
      uses: actions/cache/save@v4
      with:
        path: ${{ inputs.output }}
        key: sitecrawl/${{ inputs.artifact }}/${{ github.run_id }}-${{ github.run_attempt }}

    - name: Show the changes
      shell: bash
      env:
        OUTPUT: ${{ inputs.output }}
      # GitHub refuses a summary of over 1 MiB.
      run: |
        "$RUNNER_TEMP/sitecrawl/bin/sitecrawl" changes "$OUTPUT" --format markdown > "$RUNNER_TEMP/changes.md"
        head -c 1000000 "$RUNNER_TEMP/changes.md" >> "$GITHUB_STEP_SUMMARY"

    - name: Upload the files
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.artifact }}
        path: ${{ inputs.output }}

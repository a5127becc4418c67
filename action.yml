name: metricaudit
description: Recompute the numbers in a machine-learning report, and annotate those that are wrong.

inputs:
  path:
    description: Manifests, folders or reports, one on each line, relative to the workspace.
    default: .
  fail-on:
    description: The mildest finding that fails the step (error, warning or never).
    default: error
  args:
    description: More options for `metricaudit check`, divided by spaces or lines.
    default: ""
  python-version:
    description: The Python that runs metricaudit. The job's own Python is left as it is.
    default: "3.12"

# Inputs reach the scripts through `env`, where the shell never reads them as code.
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false

    - name: Install metricaudit
      id: install
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        folder="$RUNNER_TEMP/metricaudit"
        "$PYTHON" -I -m venv "$folder"
        scripts="$folder/bin"
        if [ "$RUNNER_OS" = Windows ]; then scripts="$folder/Scripts"; fi
        cd "$GITHUB_ACTION_PATH"
        "$scripts/python" -I -m pip install --quiet --disable-pip-version-check ".[all]"
        echo "command=$scripts/metricaudit" >> "$GITHUB_OUTPUT"

    - name: Audit
      shell: bash
      env:
        METRICAUDIT: ${{ steps.install.outputs.command }}
        PATHS: ${{ inputs.path }}
        FAIL_ON: ${{ inputs.fail-on }}
        ARGS: ${{ inputs.args }}
      run: |
        read -r -d '' -a options <<< "$ARGS" || true
        IFS=$'\n' read -r -d '' -a paths <<< "$PATHS" || true
        "$METRICAUDIT" check --format github --fail-on "$FAIL_ON" "${options[@]}" -- "${paths[@]}"

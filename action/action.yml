name: perfsift gate
description: Fails a pull request that is slower than the branch it merges into.
inputs:
  rules:
    description: The rule file.
    required: true
  build:
    description: Shell commands that build the benchmark. They run in the base's checkout and in the head's.
    default: ''
  command:
    description: A line for the shell that runs the benchmark, from the top of a checkout.
    required: true
  options:
    description: Further options for perfsift gate, parted by white space.
    default: ''
  inconclusive:
    description: What happens when the gate cannot tell, fail or warn.
    default: fail
  artifact:
    description: The name of the artifact with the verdicts, both snapshots and a flame graph.
    default: perfsift-gate
outputs:
  verdict:
    description: pass, fail or inconclusive.
    value: ${{ steps.gate.outputs.verdict }}
runs:
  using: composite
  steps:
    - name: Install perf and perfsift where they are missing
      shell: bash
      run: |
        if ! perf --version; then
          sudo apt-get update -qq
          sudo apt-get install -qq "linux-tools-$(uname -r)"
        fi
        if ! command -v perfsift; then
          "$GITHUB_ACTION_PATH/../bootstrap" demo >/dev/null
          realpath "$GITHUB_ACTION_PATH/../build/release" >>"$GITHUB_PATH"
        fi
    - id: gate
      name: Compare the merge with its first parent
      shell: bash
      env:
        GATE_RULES: ${{ inputs.rules }}
        GATE_BUILD: ${{ inputs.build }}
        GATE_COMMAND: ${{ inputs.command }}
        GATE_OPTIONS: ${{ inputs.options }}
        GATE_INCONCLUSIVE: ${{ inputs.inconclusive }}
      run: '"$GITHUB_ACTION_PATH/gate"'
    - if: ${{ !cancelled() }}
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.artifact }}
        path: ${{ runner.temp }}/perfsift-gate
        if-no-files-found: ignore

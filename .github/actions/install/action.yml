name: Install vault
description: Installs a release of vault, checks its checksum, and puts it on the PATH.

inputs:
  version:
    description: Such as 1.2.3, or latest. The default is the version tag after the @ in `uses`.
    required: false
  repository:
    description: The address of the repository that has the releases. The default is the one that this action comes from.
    required: false
  sha256:
    description: The archive's checksum, where the release's own list is not to be trusted.
    required: false
  name:
    description: The command's name, to keep clear of HashiCorp's vault.
    default: vault

runs:
  using: composite
  steps:
    - shell: sh
      run: sh "$GITHUB_ACTION_PATH/run.sh"
      env:
        INPUT_VERSION: ${{ inputs.version }}
        INPUT_REPOSITORY: ${{ inputs.repository }}
        INPUT_SHA256: ${{ inputs.sha256 }}
        INPUT_NAME: ${{ inputs.name }}
        # A composite action sees these two only here.
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}

name: Update pull requests
description: Clears the conflicts that open pull requests have over the vault. Run it on the main branch, after the install action.

inputs:
  key:
    description: A key that writes the vault, as `vault member add NAME --new-key --role writer` prints it.
    required: true
  token:
    description: Lists the open pull requests. The push uses the token that the checkout was given.
    default: ${{ github.token }}
  name:
    description: The command's name, if the install action was given another.
    default: vault

runs:
  using: composite
  steps:
    - shell: sh
      run: sh "$GITHUB_ACTION_PATH/run.sh"
      env:
        INPUT_KEY: ${{ inputs.key }}
        INPUT_NAME: ${{ inputs.name }}
        GH_TOKEN: ${{ inputs.token }}

#!/bin/sh
# The action's one step. action.yml sets the variables.
set -eu

version=${INPUT_VERSION:-}
if [ -z "$version" ]; then
    case ${ACTION_REF:-} in
    v[0-9]*.*) version=$ACTION_REF ;;
    *)
        echo "::error::Give the input 'version', since the action is not used at a version's tag."
        exit 2
        ;;
    esac
fi

# An action that is used by its path has no repository but the workflow's.
repository=${INPUT_REPOSITORY:-$GITHUB_SERVER_URL/${ACTION_REPOSITORY:-$GITHUB_REPOSITORY}}
prefix=$RUNNER_TEMP/vault

PATH=$prefix/bin:$PATH sh "$(dirname "$0")/../../../.ci/install.sh" --repository "$repository" --version "$version" \
    --prefix "$prefix" --name "${INPUT_NAME:-vault}" --sha256 "${INPUT_SHA256:-}"
printf '%s\n' "$prefix/bin" >>"$GITHUB_PATH"

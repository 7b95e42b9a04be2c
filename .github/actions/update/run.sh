#!/bin/sh
# The action's one step. action.yml sets the variables.
set -euf

key=$INPUT_KEY
unset INPUT_KEY

# A fork's branch is not ours to push to.
branches=$(gh pr list --base "$GITHUB_REF_NAME" --limit 1000 --json headRefName,isCrossRepository \
    --jq '.[] | select(.isCrossRepository | not) | .headRefName')
[ -n "$branches" ] || exit 0

status=0
# shellcheck disable=SC2086 # A branch's name has no white space, and globbing is off.
VAULT_KEY=$key "${INPUT_NAME:-vault}" git update --base "$GITHUB_REF_NAME" -- $branches || status=$?

# A pull request that needs its author is no fault of the main branch.
if [ "$status" -eq 6 ]; then
    echo "::warning::Some pull requests need a person to merge the base. The log names them."
    exit 0
fi
exit "$status"

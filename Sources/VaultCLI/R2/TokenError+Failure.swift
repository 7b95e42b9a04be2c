import VaultEngine

extension TokenError: Explainable {
    var failure: Failure {
        let (status, hint): (ExitStatus, String) =
            switch self {
            case .noManagingToken: (.usage, "Name its entry with --using REFERENCE, or set CLOUDFLARE_API_TOKEN.")
            case .badManagingToken: (.badInput, "Store the token's value alone, as the dashboard shows it.")
            case .managingTokenAsReference: (.usage, "Store it with `vault add NAME`, and give that name.")
            case .badAddress, .exposedAddress: (.badInput, "Correct it, or unset it to use Cloudflare's own.")
            case .notTheAPI: (.remote, "Check CLOUDFLARE_API_BASE_URL and https_proxy.")
            case .notAllowed(1001):
                (
                    .remote,
                    "Either it lacks Account API Tokens Write, or the new token would have a permission that it lacks itself, "
                        + "such as Workers R2 Storage Write. Add both in the dashboard."
                )
            case .notAllowed:
                (.remote, "It must be made in the dashboard, for this account, with Account API Tokens Write.")
            case .throttled: (.remote, "Wait five minutes, then run the command again.")
            case .refused(400..<500, _):
                (
                    .remote,
                    "Look the code up in Cloudflare's documentation. An account holds at most 500 tokens and a user 50, "
                        + "and replaced ones count until `vault r2 revoke`."
                )
            case .refused: (.remote, "Look the code up in Cloudflare's documentation, then run the command again.")
            case .answerLost: (.remote, "Run the command again. It deletes any token that this one left.")
            case .notRotatable: (.badInput, "Select r2 sets. Temporary credentials end with their parent's token.")
            case .secretsDiffer:
                (.badInput, "See who wrote each, with `vault history`. Remove the wrong one, then rotate again.")
            case .badAccount: (.badInput, "It is the first part of the bucket's S3 endpoint.")
            case .wholeAccountScope: (.usage, "Use object-read-only or object-read-write.")
            case .pastExpiry: (.badInput, "Give a later --expires.")
            case .unknownToken:
                (
                    .remote,
                    "It may be deleted, long expired, or hidden because someone else made it. Make a set with "
                        + "`vault r2 create`, and delete the old token in the dashboard."
                )
            case .keyNotProven:
                (
                    .remote,
                    "See `vault r2 check`, and who changed the set with `vault history`. If its key has expired, make a set "
                        + "with `vault r2 create`."
                )
            case .hiddenToken:
                (
                    .remote,
                    "It may see only the tokens that it made. Delete this one in the dashboard, then revoke again."
                )
            case .outsideToken(let id):
                (
                    .remote,
                    "See who changed the set, with `vault history`. Delete the token in the dashboard and revoke again, or "
                        + "keep it with `vault set NAME --unset r2-rotation.replaced.\(id)`."
                )
            case .disabledToken: (.remote, "Enable it in the dashboard, or make a set with `vault r2 create`.")
            case .notAnR2Token:
                (.badInput, "See who changed the set, with `vault history`. Use the dashboard for this one.")
            case .noPermissionGroup: (.remote, "Check that the account has R2.")
            case .badRecord:
                (.badInput, "Bring it back with `vault restore`, or drop it with `vault set NAME --unset FIELD`.")
            case .overtaken, .membersChanged: (.conflict, "No key was lost. Run the command again.")
            case .stillUsed: (.conflict, "Rotate, change or remove that, then revoke again.")
            }
        return Failure(status, description, hint: hint)
    }
}

extension KeyNotAccepted: Explainable {
    var failure: Failure {
        Failure(
            .remote, "the bucket has not accepted the new key: \(refusal.description)",
            hint:
                "The key is stored and waits. Run the command again, or give it up with `vault r2 revoke NAME --unfinished`."
        )
    }
}

extension CurrentKeyFails: Explainable {
    var failure: Failure {
        Failure(
            .remote, "the replaced token was kept, since the current key fails: \(refusal.description)",
            hint: "See `vault r2 check`, and mend that first.")
    }
}

import VaultEngine

extension GitError: Explainable {
    var failure: Failure {
        let (status, hint): (ExitStatus, String) =
            switch self {
            case .notInWorkTree: (.failed, "`vault init secrets.vault` makes a vault in one.")
            case .configurationRefused: (.failed, "Check the permissions of .git/config.")
            case .lacksHistory:
                (.conflict, "Abort it. `vault restore` undoes a change, and `vault merge` takes all of the other side.")
            case .cannotListStaged: (.failed, "--staged works inside a repository.")
            case .cannotReadStaged: (.failed, "`git fsck` checks the repository.")
            }
        return Failure(status, description, hint: hint)
    }
}

import VaultEngine

extension GitError: Explainable {
    var failure: Failure {
        let (status, hint): (ExitStatus, String) =
            switch self {
            case .notInWorkTree: (.failed, "`vault init secrets.vault` makes a vault in one.")
            case .cannotAnswer: (.failed, "Mend what git names, and run this again.")
            case .unknownRange:
                (.usage, "Give a commit, A..B or A...B. A shallow clone may need `git fetch --unshallow`.")
            case .noSuchBranch: (.notFound, "`git ls-remote` lists its branches, and --base names the one to merge in.")
            case .cannotListStaged: (.failed, "--staged works inside a repository.")
            case .cannotReadStaged: (.failed, "`git fsck` checks the repository.")
            }
        return Failure(status, description, hint: hint)
    }
}

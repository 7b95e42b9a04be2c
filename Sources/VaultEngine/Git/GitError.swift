package enum GitError: Error, Equatable, Sendable, CustomStringConvertible {
    case notInWorkTree(path: String)
    /// With git's own reason.
    case cannotAnswer(String)
    case unknownRange
    case noSuchBranch(String, remote: String)

    case cannotListStaged
    case cannotReadStaged(path: String)

    package var description: String {
        switch self {
        case .notInWorkTree(let path): "\(path) is not in a git work tree"
        case .cannotAnswer(let reason): "git cannot answer for this repository: \(reason)"
        case .unknownRange: "git does not know that range, or it has more than two ends"
        case .noSuchBranch(let name, let remote): "'\(remote)' has no branch '\(name)'"
        case .cannotListStaged: "git cannot list what is staged here"
        case .cannotReadStaged(let path): "git cannot read the staged \(path)"
        }
    }
}

package enum GitError: Error, Equatable, Sendable, CustomStringConvertible {
    case notInWorkTree(path: String)
    case configurationRefused
    case lacksHistory
    case cannotListStaged
    case cannotReadStaged(path: String)

    package var description: String {
        switch self {
        case .notInWorkTree(let path): "\(path) is not in a git work tree"
        case .configurationRefused: "git refused to change its configuration"
        case .lacksHistory: "a vault cannot take this revert or cherry-pick: one side lacks the commit's history"
        case .cannotListStaged: "git cannot list what is staged here"
        case .cannotReadStaged(let path): "git cannot read the staged \(path)"
        }
    }
}

import VaultText

/// Why a command was not started in a sandbox.
package enum SandboxError: Error, Equatable, Sendable, CustomStringConvertible {
    case notOnThisSystem
    case noBubblewrap
    case noBroker
    case brokerFailed
    /// With bubblewrap's own words.
    case wallsFailed(String)
    case folderTooWide(String)
    case alwaysHidden(String)
    /// A link that an earlier command in the sandbox could have made.
    case linkLeadsOut(link: String)
    case cannotGuard(String, cause: String)
    case tooManyMounts(limit: Int)
    case streamIsFolder
    case badHost
    case privilegedPort(UInt16)
    case opensVault(variable: String)
    case sharedURLVariable(String, entries: [String])

    package var description: String {
        switch self {
        case .notOnThisSystem: "--sandbox needs Linux: macOS has no supported way to build its walls"
        case .noBubblewrap: "--sandbox needs bubblewrap, and no `bwrap` is on PATH"
        case .noBroker: "--sandbox needs its broker, which is not installed with this program"
        case .brokerFailed: "the sandbox's broker did not start"
        case .wallsFailed(let cause): "the sandbox cannot be built here: \(cause)"
        case .folderTooWide(let path): "the sandbox would be free to change all of \(path)"
        case .alwaysHidden(let path): "\(path) cannot be shown in a sandbox"
        case .linkLeadsOut(let link): "the link \(link) lies where a sandbox can write, and leads out of there"
        case .cannotGuard(let path, let cause): "\(path) cannot be kept read-only in a sandbox: \(cause)"
        case .tooManyMounts(let limit): "more than \(limit) files and folders would have to be hidden or guarded"
        case .streamIsFolder: "a standard stream is a folder, which would lead out of the sandbox"
        case .badHost: "--allow takes HOST[:PORT], *.DOMAIN[:PORT], * or localhost:PORT"
        case .privilegedPort(let port): "port \(port) cannot be forwarded, since only root may listen below 1024"
        case .opensVault(let variable): "\(variable) opens the vault, so it is never passed"
        case .sharedURLVariable(let variable, let entries):
            "\(entries.map { "'\($0)'" }.joined(separator: " and ")) need \(variable) for different addresses"
        }
    }
}

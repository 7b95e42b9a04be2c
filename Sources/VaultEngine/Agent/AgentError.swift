import VaultCore
import VaultSystem

package enum AgentError: Error, Equatable, Sendable, CustomStringConvertible {
    case system(SystemError)
    case noFolder
    case unsafeFolder(path: String)
    case notAnswering
    case otherVersion
    case malformed

    init(_ error: SystemError) { self = error.isUnanswered ? .notAnswering : .system(error) }

    package var description: String {
        switch self {
        case .system(let error): error.description
        case .noFolder: "there is no folder for the agent's socket"
        case .unsafeFolder(let path): "\(path) is not a folder that only you can use"
        case .notAnswering: "the agent does not answer"
        case .otherVersion: "the running agent belongs to another version of vault"
        case .malformed: "the agent's message is malformed"
        }
    }
}

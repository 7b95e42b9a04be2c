import VaultCore
import VaultRemote

/// Something that the user should hear about a sync that goes on.
package enum SyncWarning: Sendable, CustomStringConvertible {
    case setUnusable(VaultError)
    case setRefused(EntryName)
    case plainHTTP(Endpoint)
    case readerCannotUpload

    package var description: String {
        switch self {
        case .setUnusable(let reason): "using the AWS_* variables: \(reason.description)"
        case .setRefused(let name): "using the AWS_* variables: the store no longer accepts '\(name)'"
        case .plainHTTP(let endpoint):
            "\(endpoint.origin) is plain http, so requests can be read and replayed on the way"
        case .readerCannotUpload: "the remote lacks changes that this copy has, and a reader cannot upload"
        }
    }
}

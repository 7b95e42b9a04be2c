import VaultCore
import VaultRemote

/// Why a sync or a clone stopped. The local vault is whole in every case.
package enum SyncError: Error, Equatable, Sendable, CustomStringConvertible {
    /// What the store holds was refused.
    case remoteCopy(VaultError)
    /// A request failed. `signer` is the set that signed it, or nil for the `AWS_*` variables.
    case store(RemoteError, at: ObjectLocation, signer: EntryName?)
    case noRemote
    /// With the reason why the named set cannot be used, if one is named.
    case noCredentials(VaultError?)
    case noObject
    /// The merge was not made, because nobody accepted its suspect changes.
    case declined
    /// The merge is stored locally, and nothing was uploaded.
    case conflicts([EntryName])
    case contended

    package var description: String {
        switch self {
        case .remoteCopy(let error): "the remote's copy was refused: \(error.description)"
        case .store(let error, let location, let signer):
            "\(location) with \(signer.map { "'\($0)'" } ?? "the AWS_* variables"): \(error.description)"
        case .noRemote: "this copy of the vault has no remote"
        case .noCredentials(let reason): "no credentials for the remote" + (reason.map { ": \($0.description)" } ?? "")
        case .noObject: "the bucket has no object of that name"
        case .declined: "the merge holds changes that a removed or demoted member could have made"
        case .conflicts(let names):
            "nothing was uploaded, because \(names.count == 1 ? "1 entry is" : "\(names.count) entries are") in conflict"
        case .contended: "the store refused every upload as out of date"
        }
    }
}

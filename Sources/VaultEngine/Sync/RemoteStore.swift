import VaultCore
import VaultRemote
import VaultSystem

/// A remote with credentials, ready for requests. Making one sends nothing.
package struct RemoteStore: Sendable {
    package let location: ObjectLocation
    /// Why the named set could not be used, where the `AWS_*` variables stand in for it.
    fileprivate(set) var fallbackReason: VaultError?
    /// The set that signs the requests, or nil for the `AWS_*` variables.
    fileprivate(set) var signer: EntryName?
    let object: RemoteObject

    fileprivate init(_ location: ObjectLocation, set: CredentialSet, variables: Variables) throws {
        let bucket = try Bucket(set, name: location.bucket)
        self.location = location
        object = RemoteObject(key: location.key, client: S3Client(bucket, transport: Curl(variables: variables)))
    }

    /// With the credentials in the `AWS_*` variables.
    package init(_ location: ObjectLocation, variables: Variables, because reason: VaultError? = nil) throws {
        guard let set = CredentialSet(variables: variables) else { throw SyncError.noCredentials(reason) }
        try self.init(location, set: set, variables: variables)
        fallbackReason = reason
    }

    package var endpoint: Endpoint { object.client.bucket.endpoint }

    /// The same remote with the key in the `AWS_*` variables, if they are for its endpoint. A machine that missed the
    /// rotation of its set gets the new key this way.
    func withKey(in variables: Variables) -> RemoteStore? {
        (try? RemoteStore(location, variables: variables)).flatMap { $0.address == address ? $0 : nil }
    }

    var address: String { "\(endpoint.origin)\(endpoint.basePath) \(location)" }
}

extension Store {
    package var remoteState: RemoteState { RemoteState(setup, path: path, id: info.id) }

    /// This copy's remote, with the set that it names or else the `AWS_*` variables.
    package func remoteStore() throws -> RemoteStore {
        guard let remote = try remoteState.remote() else { throw SyncError.noRemote }
        guard let name = remote.credentials else { return try RemoteStore(remote.location, variables: setup.variables) }
        let content: Content
        do {
            try refresh()
            content = try self.content(name)
        } catch let error as VaultError {
            switch error {
            case .noEntry, .inConflict, .outsideGrants, .locked(.needsProtectPassphrase):
                return try RemoteStore(remote.location, variables: setup.variables, because: error)
            default: throw error
            }
        }
        guard let set = CredentialSet(content) else {
            return try RemoteStore(
                remote.location, variables: setup.variables, because: .noField("accessKeyId", in: name))
        }
        var store = try RemoteStore(remote.location, set: set, variables: setup.variables)
        store.signer = name
        return store
    }
}

extension Vault {
    /// Reads every page. A damaged one must not spread from a copy to the store, or from there to other copies.
    func checkEveryPage() throws {
        try forEach { _ in }
        if roster.hasSections { try checkBytes() }
    }
}

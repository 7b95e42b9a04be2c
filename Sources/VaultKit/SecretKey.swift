import VaultCore
import VaultEngine

/// Where a key's entry is kept, and what it takes to read it.
public enum SecretPolicy: String, Codable, Sendable {
    /// In the vault file, which is merged and synced.
    case shared
    /// On this machine only, as with `vault set --local`.
    case thisDeviceOnly
    /// In the vault file under a passphrase of its own, as with `vault set --protect`.
    case protected

    var scope: Scope { self == .thisDeviceOnly ? .local : .shared }
}

/// The name and type of one secret.
///
/// A `String` is stored as UTF-8, `Data` as it is, `R2Credentials` as an `r2` entry, and anything else as JSON.
public struct SecretKey<Value: Codable & Sendable>: Sendable {
    /// The entry's name within its namespace. In a keychain's terms, the account.
    public let name: String
    /// The entry's folder; in a keychain's terms, the service. Nil stands for the store's namespace.
    public let namespace: String?
    /// Who answers for the secret. A new entry gets it as its owner.
    public let owner: String?
    /// What the secret is for. A new entry gets it as its note.
    public let description: String?
    /// Where the entry is kept.
    public let policy: SecretPolicy
    let serializer: (any SecretSerializing)?

    /// Declares the entry `namespace/name`. A name that a vault cannot hold is an error when the key is used.
    /// A `serializer` takes the place of the type's usual form.
    public init(
        _ name: String, namespace: String? = nil, owner: String? = nil, description: String? = nil,
        policy: SecretPolicy = .shared, serializer: (any SecretSerializing)? = nil
    ) {
        self.name = name
        self.namespace = namespace
        self.owner = owner
        self.description = description
        self.policy = policy
        self.serializer = serializer
    }
}

extension EntryName {
    init(_ name: String, in namespace: String?) throws { try self.init(namespace.map { $0 + "/" + name } ?? name) }
}

#if canImport(FoundationEssentials)
    import FoundationEssentials
#else
    import Foundation
#endif

/// A store's list of sets is the shared `r2` entries in the folder `r2/` of its namespace, which is where
/// `vault import` puts them. A catalog does not apply to it.
extension R2Credentials {
    /// The list, in the order saved. Sets from `vault add` follow, by name.
    public static func loadAll(from store: some SecretStoring) throws(SecretStoreError) -> [R2Credentials] {
        try store.perform { try $0.loadSets() }
    }

    /// Replaces the list, in one write. A set that was loaded keeps its entry's name; a new one is named after its
    /// bucket, as by `vault import`.
    public static func saveAll(_ sets: [R2Credentials], to store: some SecretStoring) throws(SecretStoreError) {
        try store.perform { try $0.replaceSets(with: sets) }
    }

    /// Deletes the list, in one write.
    public static func deleteAll(from store: some SecretStoring) throws(SecretStoreError) {
        try saveAll([], to: store)
    }

    /// Adds the sets of a legacy store, one object or an array, and returns them. It adds all or none. A set that is
    /// there already is no change; another set under the same name throws `alreadyExists`.
    @discardableResult
    public static func migrate(
        legacyJSON: Data, to store: some SecretStoring
    ) throws(SecretStoreError) -> [R2Credentials] {
        try store.perform { try $0.addSets(inLegacy: legacyJSON) }
    }

    /// The list, in the order saved.
    public static func loadAll(from store: AsyncSecretStore) async throws(SecretStoreError) -> [R2Credentials] {
        try await store.perform { try $0.loadSets() }
    }

    /// Replaces the list, in one write.
    public static func saveAll(_ sets: [R2Credentials], to store: AsyncSecretStore) async throws(SecretStoreError) {
        try await store.perform { try $0.replaceSets(with: sets) }
    }

    /// Deletes the list, in one write.
    public static func deleteAll(from store: AsyncSecretStore) async throws(SecretStoreError) {
        try await saveAll([], to: store)
    }

    /// Adds the sets of a legacy store, all or none, and returns them.
    @discardableResult
    public static func migrate(
        legacyJSON: Data, to store: AsyncSecretStore
    ) async throws(SecretStoreError) -> [R2Credentials] {
        try await store.perform { try $0.addSets(inLegacy: legacyJSON) }
    }
}

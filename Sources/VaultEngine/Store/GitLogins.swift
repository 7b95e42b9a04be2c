import VaultCore
import VaultEnvironment

/// git's logins in a store, each an entry under `git/`.
package struct GitLogins {
    private let store: EntryStore
    private let scope: Scope?

    /// Without a scope, local entries hide shared ones, and a new login is shared.
    package init(in store: EntryStore, scope: Scope?) {
        self.store = store
        self.scope = scope
    }

    package func login(for request: GitCredential) throws -> Login? {
        for name in request.candidates {
            if let login = try Login(name, in: scope, store), request.isForUser(login.entry.content) { return login }
        }
        return nil
    }

    package func save(_ request: GitCredential) throws {
        let match = try login(for: request)
        // git reports every login that worked, also the one that it got from here. A reader could not write that.
        if let known = match?.entry.content, request.stored(in: known)?.fields == known.fields { return }
        guard request.stored(in: Content()) != nil else { return }
        let own = match.flatMap { request.homes.contains($0.entry.name) ? $0 : nil }
        guard let name = try own?.entry.name ?? request.homes.first(where: { try !store.contains($0) }) else { return }
        try store.put(name, in: own?.scope ?? scope ?? .shared) { request.stored(in: $0 ?? Content()) ?? Content() }
    }

    /// One repository's refusal says nothing about a login that serves the whole host, so that stays.
    package func erase(_ request: GitCredential) throws {
        guard let match = try login(for: request), request.homes.contains(match.entry.name),
            request.describes(match.entry.content)
        else { return }
        try match.remove(store)
    }
}

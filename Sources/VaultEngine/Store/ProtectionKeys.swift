import VaultCore
import VaultCrypto

/// What a write does about an entry's own passphrase.
package enum ProtectionChange: Equatable, Sendable {
    /// A protected entry stays protected.
    case keep
    /// An entry that is not protected yet gets a passphrase, at this cost.
    case protect(KDFCost)
    /// As `protect`, and a protected entry keeps its passphrase and takes this cost.
    case protectAtCost(KDFCost)
    case remove
}

/// The keys of protected entries, asked for when they are first needed. They are held only for one operation, so that
/// a command asks once and a program caches nothing.
final class ProtectionKeys {
    static let variable = "VAULT_PROTECT_PASSPHRASE"

    private let setup: Setup
    private var held: [(key: ProtectionKey, passphrase: Passphrase)] = []
    /// A transaction that runs again must not ask again.
    private var made: [EntryName: ProtectionKey] = [:]

    init(_ setup: Setup) { self.setup = setup }

    func forget() {
        guard !held.isEmpty || !made.isEmpty else { return }
        (held, made) = ([], [:])
    }

    /// `content` in the clear.
    func open(_ content: Content, of name: EntryName) throws -> Content {
        content.protection == nil ? content : try unlock(content, of: name).clear
    }

    /// The key to seal the entry with, if any, when `change` is made to what is `stored`. This may prompt.
    func key(for name: EntryName, stored: Content?, _ change: ProtectionChange) throws -> ProtectionKey? {
        guard let stored, let present = stored.protection else {
            switch change {
            case .keep, .remove: return nil
            case .protect(let cost), .protectAtCost(let cost):
                return try newKey(for: name, cost: cost) {
                    try setup.newPassphrase(for: .newProtected(name), variables: [Self.variable])
                }
            }
        }
        let found = try unlock(stored, of: name)
        switch change {
        case .remove: return nil
        case .protectAtCost(let cost) where cost != present.cost:
            return try newKey(for: name, cost: cost) { found.passphrase }
        case .keep, .protect, .protectAtCost: return found.key
        }
    }

    private func newKey(for name: EntryName, cost: KDFCost, passphrase: () throws -> Passphrase) throws -> ProtectionKey
    {
        if let key = made[name] { return key }
        let passphrase = try passphrase()
        let key = try ProtectionKey(passphrase, KDFParameters(cost: cost))
        made[name] = key
        held.append((key, passphrase))
        return key
    }

    private func unlock(_ content: Content, of name: EntryName) throws -> (
        key: ProtectionKey, passphrase: Passphrase, clear: Content
    ) {
        for (key, passphrase) in held {
            if let clear = content.unprotected(with: key) { return (key, passphrase, clear) }
        }
        let found = try setup.withPassphrase(
            for: .protected(name), variable: Self.variable, missing: .needsProtectPassphrase(name),
            wrong: .wrongProtectPassphrase(name)
        ) { passphrase -> (key: ProtectionKey, passphrase: Passphrase, clear: Content)? in
            guard let parameters = content.protection else { return nil }
            let key = try ProtectionKey(passphrase, parameters)
            return content.unprotected(with: key).map { (key, passphrase, $0) }
        }
        held.append((found.key, found.passphrase))
        return found
    }
}

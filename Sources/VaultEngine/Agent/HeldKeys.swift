import VaultCrypto
import VaultRemote

/// What the agent holds: a timed map from vault id to key. Times are in milliseconds, and are passed in.
package struct HeldKeys {
    private struct Holding {
        let identity: Identity
        let vault: UnlockedVault
        var since: Int

        var deadline: Int? { vault.lifetime.seconds.map { since + $0 * 1000 } }
    }

    private var holdings: [Holding] = []

    package init() {}

    package var isEmpty: Bool { holdings.isEmpty }
    var nextDeadline: Int? { holdings.compactMap(\.deadline).min() }

    package mutating func expire(at now: Int) { holdings.removeAll { $0.deadline ?? .max <= now } }

    /// `done` also stands for "there is none".
    package mutating func answer(_ request: AgentMessage, at now: Int, process: Int) -> AgentMessage {
        expire(at: now)
        switch request {
        case .hold(let identity, let vault):
            holdings.removeAll { $0.vault.id == vault.id }
            holdings.append(Holding(identity: identity, vault: vault, since: now))
        case .find(let id, let publicKey):
            if let identity = use(for: id, matching: publicKey, at: now) { return .key(identity) }
        case .peek(let id):
            if let holding = holdings.first(where: { $0.vault.id == id }) { return .key(holding.identity) }
        case .describe(let index) where holdings.indices.contains(index):
            return .description(describe(holdings[index], at: now), process: process)
        case .stop: holdings = []
        case .describe, .done, .key, .description: break
        }
        return .done
    }

    private mutating func use(for id: Bytes32, matching publicKey: PublicKey?, at now: Int) -> Identity? {
        let matching = holdings.indices.filter { publicKey == nil || holdings[$0].identity.key.publicKey == publicKey }
        let own = matching.first { holdings[$0].vault.id == id }
        // A pinned key is for its own vault alone.
        guard let index = own ?? matching.first(where: { publicKey != nil && holdings[$0].identity.pin == nil })
        else { return nil }
        if case .idle = holdings[index].vault.lifetime { holdings[index].since = now }
        return own == nil ? Identity(key: holdings[index].identity.key) : holdings[index].identity
    }

    private func describe(_ holding: Holding, at now: Int) -> UnlockedVault {
        guard let deadline = holding.deadline else { return holding.vault }
        let left = (deadline - now + 999) / 1000
        let lifetime: UnlockPeriod =
            if case .idle = holding.vault.lifetime { .idle(seconds: left) } else { .fixed(seconds: left) }
        return UnlockedVault(id: holding.vault.id, path: holding.vault.path, lifetime: lifetime)
    }
}

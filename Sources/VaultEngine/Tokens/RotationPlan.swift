import VaultCore
import VaultText

/// The tokens that a rotation replaces, each with every entry that holds it. Making one sends and changes nothing.
package struct RotationPlan {
    private let store: Store
    private var groups: [[TokenHolder]] = []
    /// Selected entries that cannot be rotated.
    package private(set) var failures: [TokenOutcome]
    /// Protected sets that were not opened, and so are left out even if they share a token.
    package let unopened: [EntryName]

    /// Without selectors, takes the sets that a removed member could read.
    package init(_ selectors: [EntrySelector], in store: Store) throws {
        let exposure = store.exposure
        let survey =
            try selectors.isEmpty
            ? TokenSurvey(store) { $0.scope == .shared && exposure.includes($0.entry) }
            : TokenSurvey(store, selectors: selectors)
        self.store = store
        failures = survey.failures
        unopened = survey.unopened
        let holders = Dictionary(grouping: survey.holders, by: \.tokenID)
        // A run that died between its local and its shared write left one change half done. That is finished first.
        var oldIDsByNextSecret: [String: String] = [:]
        for holder in survey.holders {
            if let next = holder.ledger.next { oldIDsByNextSecret[next.secret] = holder.tokenID }
        }
        var taken = Set<String>()
        var covered = Set(failures.flatMap(\.names))
        for holder in survey.picked {
            guard let ownID = holder.tokenID, holder.account != nil else { continue }
            let id = holder.secret.flatMap { oldIDsByNextSecret[$0] } ?? ownID
            covered.insert(holder.name)
            guard taken.insert(id).inserted, let group = holders[id] else { continue }
            // A token's id is no secret. Someone who copies it into their own entry must not get that token's next key.
            guard Set(group.map(\.secret)).count == 1 else {
                failures.append(TokenOutcome(names: Set(group.map(\.name)).sorted(), error: TokenError.secretsDiffer))
                continue
            }
            groups.append(group.filter { $0.place == holder.place } + group.filter { $0.place != holder.place })
        }
        for case .name(let text) in selectors {
            let name = try EntryName(text)
            guard covered.insert(name).inserted else { continue }
            failures.append(TokenOutcome(names: [name], error: TokenError.notRotatable))
        }
    }

    /// For each token, the entries that hold it.
    package var names: [[EntryName]] { groups.map { Set($0.map(\.name)).sorted() } }

    /// `expires` takes the place of the old tokens' lifetimes, and its inner nil means never.
    package func carryOut(with api: TokenAPI, expires: Timestamp??, progress: KeyProgress) -> [TokenOutcome] {
        var outcomes = failures
        var changes: [KeyChange] = []
        for (group, names) in zip(groups, names) {
            do {
                for holder in group { try store.requireWriting(holder.name, in: holder.scope) }
                changes.append(try change(for: group, expires: expires))
            } catch { outcomes.append(TokenOutcome(names: names, error: error)) }
        }
        return outcomes + KeyIssuer(store, api: api).carryOut(changes, progress: progress)
    }

    private func change(for group: [TokenHolder], expires: Timestamp??) throws(TokenError) -> KeyChange {
        guard let id = group[0].tokenID, Token.isIdentifier(id) else { throw .unknownToken }
        guard let account = group[0].account?.lowercased(), Token.isIdentifier(account) else { throw .badAccount }
        let now = store.setup.now()
        let variables = store.setup.variables
        return KeyChange(
            places: group.map(\.place), model: group[0].content, oldID: id,
            keepsTokenValue: group.contains(where: \.content.holdsTokenValue), purpose: id
        ) { api in
            let (token, home) = try api.locate(id, account: account)
            var request = try token.successor(at: now)
            try group[0].requireProofOfKey(api: api, variables: variables)
            request.expires = expires ?? request.expires
            return (request, home)
        }
    }
}

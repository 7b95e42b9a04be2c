import VaultCore
import VaultRemote
import VaultSystem
import VaultText

/// The tokens that rotations have left behind. Making one changes nothing.
package struct Revocation {
    /// A reason to ask first. No check can be made that would settle it.
    package enum Doubt: Equatable, Sendable {
        case notPushed(EntryName)
        case notSynced(EntryName)
        case unopened(EntryName)
        /// History no longer has the token's secret, so only a writer's word says that the entry ever held it.
        case unproven(EntryName, id: String)
        /// Entries outside this member's folders may hold the tokens.
        case partialView
    }

    private struct Leftover: Sendable {
        enum Subject: Hashable, Sendable {
            case token(id: String)
            case attempt(word: String)
        }

        let subject: Subject
        let home: TokenHome
        var fingerprints: [String] = []
        var holders: [TokenHolder] = []
        /// The token's secret, where history still has it.
        var secret: Bytes?

        var wasCurrent: Bool { !fingerprints.isEmpty }
    }

    private static let concurrentRequests = 8

    private let store: Store
    private let survey: TokenSurvey
    private let takesUnfinished: Bool
    private var leftovers: [Leftover] = []
    /// Selected entries whose rotation has not ended, and which keep their waiting key.
    package private(set) var unfinished: [EntryName] = []

    /// `takesUnfinished` also gives up the rotations that have not ended.
    package init(_ selectors: [EntrySelector], in store: Store, takesUnfinished: Bool) throws {
        self.store = store
        self.takesUnfinished = takesUnfinished
        survey = try TokenSurvey(store, selectors: selectors)
        var places: [Leftover.Subject: Int] = [:]
        for holder in survey.holders {
            let isPicked = survey.isPicked(holder)
            if isPicked, !takesUnfinished, TokenLedger.isUnfinished(holder.content) { unfinished.append(holder.name) }
            for var leftover in try recorded(in: holder, isPicked: isPicked) {
                if let place = places[leftover.subject] {
                    leftovers[place].holders.append(holder)
                    leftovers[place].fingerprints += leftover.fingerprints
                    leftovers[place].secret = leftovers[place].secret ?? leftover.secret
                } else {
                    places[leftover.subject] = leftovers.count
                    leftover.holders = [holder]
                    leftovers.append(leftover)
                }
            }
        }
        leftovers.removeAll { [survey] in !$0.holders.contains(where: survey.isPicked) }
        for holder in holders { try store.requireWriting(holder.name, in: holder.scope) }
    }

    package var isEmpty: Bool { leftovers.isEmpty }
    /// Selected entries that cannot be read.
    package var failures: [TokenOutcome] { survey.failures }
    package var names: [EntryName] { Set(holders.map(\.name)).sorted() }

    private var holders: [TokenHolder] { leftovers.flatMap(\.holders) }

    /// Looks at git's upstream as last fetched, and downloads the remote's copy.
    package func doubts() throws -> [Doubt] {
        let shared = Set(holders.filter { $0.scope == .shared }.map(\.name)).sorted()
        let unproven = leftovers.compactMap { leftover -> Doubt? in
            guard case .token(let id) = leftover.subject, leftover.wasCurrent, leftover.secret == nil else {
                return nil
            }
            return .unproven(leftover.holders[0].name, id: id)
        }
        return try unproven + store.unpushedKeys(among: shared).map(Doubt.notPushed)
            + store.unsyncedKeys(among: shared).map(Doubt.notSynced) + survey.unopened.map(Doubt.unopened)
            + (store.mayRead("") ? [] : [.partialView])
    }

    /// One outcome for each token that was there or could not be dealt with. A failure does not stop the rest.
    package func carryOut(with api: TokenAPI) throws -> [TokenOutcome] {
        try putOnRecord()
        let uses = try TokenUses(store, skipping: survey.unopened)
        let lists = Dictionary(
            uniqueKeysWithValues: Set(leftovers.map(\.home)).map { home in (home, Result { try api.tokens(in: home) }) }
        )
        let variables = store.setup.variables
        let outcomes = Workers.map(leftovers, width: Self.concurrentRequests) { leftover in
            var outcome = TokenOutcome(names: Set(leftover.holders.map(\.name)).sorted())
            do {
                let listed = try lists[leftover.home]?.get() ?? []
                outcome.title = try Self.delete(leftover, among: listed, uses: uses, api: api, variables: variables)
            } catch { outcome.error = error }
            return outcome
        }
        let done = zip(leftovers, outcomes).filter { $1.error == nil }.map(\.0)
        try store.edit(done.flatMap(\.holders).map(\.place)) { _, ledger in
            for leftover in done {
                switch leftover.subject {
                case .token(let id): ledger.replaced[id] = nil
                case .attempt(let word): ledger.abandoned[word] = nil
                }
            }
        }
        return failures + outcomes.filter { $0.title != nil || $0.error != nil }
    }

    private func recorded(in holder: TokenHolder, isPicked: Bool) throws -> [Leftover] {
        var ledger = holder.ledger
        if isPicked { try complete(&ledger, of: holder) }
        let versions =
            ledger.replaced.isEmpty ? [] : try store.find(holder.name, in: holder.scope)?.entry.versions ?? []
        let earlier = versions.compactMap(\.content).compactMap { try? store.unprotected($0, of: holder.name) }
        return ledger.replaced.sorted { $0.key < $1.key }.map { id, token in
            Leftover(
                subject: .token(id: id), home: token.home, fingerprints: token.fingerprint.map { [$0] } ?? [],
                secret: earlier.last { $0.text("accessKeyId") == id }?["secretAccessKey"])
        } + ledger.abandoned.sorted { $0.key < $1.key }.map { Leftover(subject: .attempt(word: $0), home: $1) }
    }

    /// Adds the replaced tokens that only the entry's history names. If two copies rotated one key and the conflict was
    /// settled for one, the other's token is in no current field.
    private func complete(_ ledger: inout TokenLedger, of holder: TokenHolder) throws {
        if takesUnfinished { ledger.setUnfinishedAside() }
        guard !ledger.replaced.isEmpty else { return }
        for version in try store.find(holder.name, in: holder.scope)?.entry.versions ?? [] {
            guard let stored = version.content, TokenLedger.isUnfinished(stored),
                let content = try? store.unprotected(stored, of: holder.name),
                let next = try? TokenLedger(content).next,
                content.text("accessKeyId").map(ledger.replaced.keys.contains) == true,
                ![holder.tokenID, ledger.next?.id].contains(next.id), ledger.replaced[next.id] == nil
            else { continue }
            ledger.replaced[next.id] = TokenLedger.Replaced(
                home: next.home, fingerprint: Token.fingerprint(of: Bytes(next.secret.utf8)))
        }
    }

    /// Writes down all that is about to be deleted. That also stops a rotation that is still running.
    private func putOnRecord() throws {
        for holder in survey.picked {
            var completed = holder.ledger
            try complete(&completed, of: holder)
            guard completed != holder.ledger else { continue }
            try store.edit([holder.place]) { _, ledger in
                guard ledger == holder.ledger else { throw TokenError.overtaken }
                ledger = completed
            }
        }
    }

    /// Returns the name of the token that was deleted, or nil if there was none.
    private static func delete(
        _ leftover: Leftover, among listed: [Token], uses: TokenUses, api: TokenAPI, variables: Variables
    ) throws -> String? {
        let found: Token?
        switch leftover.subject {
        // A list can skip a token when another goes between two of its pages.
        case .token(let id): found = try listed.first { $0.id == id } ?? api.token(id, in: leftover.home)
        case .attempt(let word):
            found = listed.first { $0.name.hasSuffix(TokenRequest.mark(of: word)) }
            // Some entry holds this token, so the attempt succeeded after all, and the token is in use.
            if let found, !uses.entries(holding: found.id, fingerprints: []).isEmpty { return nil }
        }
        guard let token = found else {
            if case .token(let id) = leftover.subject {
                try requireGone(id, of: leftover, variables: variables)
                return nil
            }
            // A list that lacks even the set's current token is another user's, so it cannot show that the attempt made
            // none.
            let current = leftover.holders.compactMap(\.tokenID)
            guard current.isEmpty || listed.contains(where: { current.contains($0.id) }) else {
                throw TokenError.unknownToken
            }
            return nil
        }
        let users = uses.entries(holding: token.id, fingerprints: leftover.fingerprints)
        guard users.isEmpty else { throw TokenError.stillUsed(by: users) }
        try token.requireForR2()
        try requireOwn(token, of: leftover, api: api, variables: variables)
        if leftover.wasCurrent {
            for holder in leftover.holders {
                if let refusal = holder.content.refusal(variables: variables), !refusal.provesKeyIsKnown {
                    throw CurrentKeyFails(refusal: refusal)
                }
            }
        }
        if try !api.delete(token.id, in: leftover.home) {
            try requireGone(token.id, of: leftover, variables: variables)
        }
        return token.name
    }

    /// Any writer can name a token as replaced. One from the dashboard came into the vault as a set's current key, so R2
    /// must accept the secret that history has for it. Where history has none, a person was asked.
    private static func requireOwn(_ token: Token, of leftover: Leftover, api: TokenAPI, variables: Variables) throws {
        guard !token.isMadeByVault, !token.isOutOfUse else { return }
        guard leftover.wasCurrent else { throw TokenError.outsideToken(id: token.id) }
        guard let secret = leftover.secret, case let holder = leftover.holders[0] else { return }
        let before = try TokenHolder(holder.name, in: holder.scope, holder.content(withKey: token.id, secret: secret))
        do { try before.requireProofOfKey(api: api, variables: variables) } catch TokenError.keyNotProven {
            throw TokenError.outsideToken(id: token.id)
        }
    }

    /// The API answers 404 for a token that is deleted, and also for one that the managing token may not see. Only the
    /// store can tell them apart. An entry that is no set yet names no store, and its token was made here.
    private static func requireGone(_ id: String, of leftover: Leftover, variables: Variables) throws(TokenError) {
        guard let set = leftover.holders.first(where: { $0.tokenID != nil }) else { return }
        guard set.storeHasForgotten(id, secret: leftover.secret, variables: variables) else { throw .hiddenToken }
    }
}

/// The replaced token was kept, since it may be the only one that works.
package struct CurrentKeyFails: Error {
    package let refusal: RemoteError
}

import Synchronization
import VaultCore
import VaultCrypto
import VaultRemote
import VaultSystem
import VaultText

/// Hears that new keys are being waited for: how many, and for how many seconds so far.
package typealias KeyProgress = (_ waiting: Int, _ seconds: Int) -> Void

/// Carries out changes of key, many at a time. Each takes three writes:
///
/// 1. The attempt, before the token is asked for, so that a token whose secret never arrives can be found.
/// 2. The new key, beside the current one, as soon as it arrives.
/// 3. The switch, once the bucket accepts it.
///
/// No key that was ever current is deleted here.
final class KeyIssuer: @unchecked Sendable {
    private typealias NextKey = TokenLedger.NextKey

    private static let concurrentRequests = 8
    private static let triesAfterLostAnswers = 3

    /// Threads reach it only through `withStore`, which is what makes the class safe to share.
    private let store: Store
    private let lock = Mutex(())
    private let api: TokenAPI
    private let setup: Setup

    init(_ store: Store, api: TokenAPI) {
        self.store = store
        self.api = api
        setup = store.setup
    }

    /// One outcome for each change. A failure of one does not stop the rest.
    func carryOut(_ changes: [KeyChange], progress: KeyProgress) -> [TokenOutcome] {
        let keys = Workers.map(changes, width: Self.concurrentRequests) { change in
            Result { try self.obtainKey(change) }
        }
        var outcomes = changes.map { TokenOutcome(names: $0.names) }
        var waiting: [(index: Int, key: NextKey)] = []
        for (index, key) in keys.enumerated() {
            do { waiting.append((index, try key.get())) } catch { outcomes[index].error = error }
        }
        var patience = Patience()
        while true {
            let errors = Workers.map(waiting, width: Self.concurrentRequests) { index, key -> (any Error)? in
                do { try self.switchIfAccepted(key, changes[index]) } catch { return error }
                return nil
            }
            for (item, error) in zip(waiting, errors) { outcomes[item.index].error = error }
            waiting.removeAll { (outcomes[$0.index].error as? KeyNotAccepted)?.refusal.mayPassForNewKey != true }
            guard !waiting.isEmpty else { return outcomes }
            progress(waiting.count, patience.secondsWaited)
            guard patience.pause() else { return outcomes }
        }
    }

    private func obtainKey(_ change: KeyChange) throws -> NextKey {
        if let key = try resume(change) { return key }
        let (request, home) = try change.request(api)
        guard request.expires.map({ $0 > setup.now() }) != false else { throw TokenError.pastExpiry }
        var lostWords: [String] = []
        for _ in 0..<Self.triesAfterLostAnswers {
            let attempt = TokenLedger.Attempt(word: Hex.encode(Random.bytes(8)), home: home)
            let abandoned = try begin(attempt, change)
            let token: (id: String, value: Bytes)
            do {
                try deleteTokens(of: abandoned.filter { lostWords.contains($0.key) || isOwnAttempt($0.key) }, change)
                token = try api.create(request, in: home, attempt: attempt.word)
            } catch TokenError.answerLost {
                lostWords.append(attempt.word)
                continue
            } catch {
                dropNote(attempt.word)
                try? edit(change) { _, ledger in if ledger.attempt == attempt { ledger.attempt = nil } }
                throw error
            }
            return try keep(token, expires: request.expires, of: attempt, change)
        }
        throw TokenError.answerLost
    }

    /// The key that an earlier run stored, if it still serves. Entries that the run did not reach get it too.
    private func resume(_ change: KeyChange) throws -> NextKey? {
        let key = try withStore { store in
            try store.refresh()
            var keys = try waitingKeys(of: change, in: .local, store)
            // A real rotation stores its key in all the shared entries at once. A key that only some of them have is
            // not used: a member who cannot write the others may have planted it.
            let shared = try waitingKeys(of: change, in: .shared, store)
            if shared.allSatisfy({ $0 == shared[0] }) { keys += shared }
            return keys.compactMap { $0 }.first { $0.basis == change.basis(in: store) }
        }
        guard let key else { return nil }
        try edit(change) { _, ledger in
            guard ledger.next != key else { return }
            ledger.setUnfinishedAside()
            ledger.next = key
        }
        return key
    }

    /// Takes the entries over from any earlier run, and returns the attempts that are now given up.
    private func begin(_ attempt: TokenLedger.Attempt, _ change: KeyChange) throws -> [String: TokenHome] {
        note(attempt.word)
        var abandoned: [String: TokenHome] = [:]
        try edit(change) { _, ledger in
            ledger.setUnfinishedAside()
            ledger.attempt = attempt
            abandoned.merge(ledger.abandoned) { first, _ in first }
        }
        return abandoned
    }

    /// An attempt whose token is not there stays on record, since its request may still be on the way.
    private func deleteTokens(of attempts: [String: TokenHome], _ change: KeyChange) throws {
        for home in Set(attempts.values) {
            for token in try api.tokens(in: home) {
                guard let word = attempts.keys.first(where: { token.name.hasSuffix(TokenRequest.mark(of: $0)) }) else {
                    continue
                }
                try api.delete(token.id, in: home)
                try edit(change) { _, ledger in ledger.abandoned[word] = nil }
                dropNote(word)
            }
        }
    }

    private func keep(
        _ token: (id: String, value: Bytes), expires: Timestamp?, of attempt: TokenLedger.Attempt, _ change: KeyChange
    ) throws -> NextKey {
        dropNote(attempt.word)
        let key = NextKey(
            id: token.id, secret: String(decoding: Token.secret(of: token.value), as: UTF8.self), home: attempt.home,
            basis: withStore(change.basis), expires: expires,
            value: change.keepsTokenValue ? String(decoding: token.value, as: UTF8.self) : nil)
        try edit(change) { _, ledger in
            // If another run has replaced this attempt, it may be deleting this token, so the key must not be stored.
            guard ledger.attempt == attempt else { throw TokenError.overtaken }
            ledger.attempt = nil
            ledger.next = key
        }
        return key
    }

    private func switchIfAccepted(_ key: NextKey, _ change: KeyChange) throws {
        if let refusal = key.applied(to: change.model).refusal(variables: setup.variables) {
            // Behind an IP filter, the most that can be seen from here is that both keys get the same answer.
            guard refusal.provesKeyIsKnown, change.oldID != nil,
                change.model.refusal(variables: setup.variables) == refusal
            else { throw KeyNotAccepted(refusal: refusal) }
        }
        try edit(change) { content, ledger in
            guard ledger.next == key else { throw TokenError.overtaken }
            guard key.basis == change.basis(in: store) else { throw TokenError.membersChanged }
            key.promote(in: &content, &ledger)
            if change.oldID == nil {
                content = key.applied(to: change.model)
                content.metadata.expires = key.expires
            }
            ledger.manager = api.fingerprint
        }
    }

    // MARK: The store

    private func withStore<Value: Sendable>(_ body: (Store) throws -> Value) rethrows -> Value {
        try lock.withLock { _ in try body(store) }
    }

    private func edit(_ change: KeyChange, _ body: (inout Content, inout TokenLedger) throws -> Void) throws {
        try withStore { store in
            try store.edit(change.places) { content, ledger in
                try change.requireUnchanged(content)
                try body(&content, &ledger)
            }
        }
    }

    private func waitingKeys(of change: KeyChange, in scope: Scope, _ store: Store) throws -> [NextKey?] {
        try change.places.filter { try $0.scope == scope && store.contains($0.name, in: scope) }
            .map { try TokenLedger(store.content($0.name, in: scope)).next }
    }

    // MARK: This machine's own attempts
    //
    // An unfinished attempt in the vault may be another machine's, which is still running. So each machine notes its
    // own attempts in local state until their key is stored, and deletes only their tokens. The tokens of other
    // attempts are left to `revoke`.

    private func notePath(_ word: String) -> String? {
        guard word.utf8.allSatisfy(\.isASCIIHexDigit) else { return nil }
        return setup.stateFolder.map { Path.join($0, "attempts/" + word) }
    }

    private func note(_ word: String) { try? LocalState(setup).save("attempts/" + word) { [] } }
    private func isOwnAttempt(_ word: String) -> Bool { notePath(word).map(Path.exists) ?? false }
    private func dropNote(_ word: String) { try? notePath(word).map(Path.remove) }
}

/// The new key is stored and waits. The current one is as it was.
package struct KeyNotAccepted: Error {
    package let refusal: RemoteError
}

import VaultCore
import VaultRemote
import VaultSystem
import VaultText

/// An entry, in the clear, that holds a token's key or a record of one.
struct TokenHolder: Sendable {
    let name: EntryName
    let scope: Scope
    let content: Content
    let ledger: TokenLedger

    init(_ name: EntryName, in scope: Scope, _ content: Content) throws(TokenError) {
        self.name = name
        self.scope = scope
        self.content = content
        ledger = try TokenLedger(content)
    }

    var place: (name: EntryName, scope: Scope) { (name, scope) }

    /// Nil for temporary credentials, which carry their parent's id.
    var tokenID: String? { CredentialSet(content).flatMap { $0.sessionToken == nil ? $0.accessKeyId : nil } }

    var secret: String? { content.text("secretAccessKey")?.lowercased() }

    /// Nil for a set of another store. An `s3` set may be for R2.
    var account: String? {
        guard let set = CredentialSet(content) else { return nil }
        return content.kind == .r2 ? set.accountId : set.endpoint.flatMap(R2Endpoint.init(url:))?.accountId
    }
}

/// What became of one token, and the entries that it concerns.
package struct TokenOutcome: Sendable {
    package let names: [EntryName]
    /// The token's name at Cloudflare, where it was seen.
    package var title: String?
    package var error: (any Error)?
}

/// Every set of both vaults, and every entry that is on its way to being one.
struct TokenSurvey {
    private(set) var holders: [TokenHolder] = []
    private var pickedNames: [Scope: Set<EntryName>] = [:]
    /// Those that were picked and cannot be read.
    private(set) var failures: [TokenOutcome] = []
    /// Protected sets that stayed shut. Any of them may hold any token.
    private(set) var unopened: [EntryName] = []

    init(_ store: Store, picking isPicked: (FoundEntry) throws -> Bool) throws {
        for scope in [Scope.local, .shared] {
            try store.forEach(in: scope) { encoded, _ in
                let found = FoundEntry(entry: try encoded.decoded(), scope: scope)
                let contents = found.entry.heads.compactMap(\.content)
                guard contents.contains(where: { $0.kind != .secret || $0.fields.contains(where: \.isBookkeeping) })
                else {
                    return
                }
                try add(found, isPicked: isPicked(found), store)
            }
        }
    }

    /// A selector means both vaults here, since a shared set that is hidden on this machine still serves the others.
    init(_ store: Store, selectors: [EntrySelector]) throws {
        let names = Set(try store.select(selectors).map(\.entry.name))
        try self.init(store) { names.contains($0.entry.name) }
    }

    var picked: [TokenHolder] { holders.filter(isPicked) }

    func isPicked(_ holder: TokenHolder) -> Bool { pickedNames[holder.scope]?.contains(holder.name) == true }

    private mutating func add(_ found: FoundEntry, isPicked: Bool, _ store: Store) throws {
        let name = found.entry.name
        do {
            let holder = try TokenHolder(name, in: found.scope, store.content(name, in: found.scope))
            holders.append(holder)
            if isPicked { pickedNames[found.scope, default: []].insert(name) }
        } catch {
            if isPicked { failures.append(TokenOutcome(names: [name], error: error)) }
            if found.entry.heads.contains(where: { $0.content?.protection != nil }) { unopened.append(name) }
        }
    }
}

extension Store {
    /// Changes each entry's content and ledger: one write for the local ones, then one for the shared. An entry that is
    /// absent starts empty, and one that is left empty goes.
    func edit(
        _ places: [(name: EntryName, scope: Scope)], _ change: (inout Content, inout TokenLedger) throws -> Void
    ) throws {
        for scope in [Scope.local, .shared] where places.contains(where: { $0.scope == scope }) {
            try transact(in: scope) { transaction in
                for place in places where place.scope == scope {
                    var content = try transaction.content(place.name) ?? Content()
                    var ledger = try TokenLedger(content)
                    try change(&content, &ledger)
                    ledger.write(to: &content)
                    if content.fields.isEmpty {
                        try transaction.remove(place.name)
                    } else {
                        try transaction.put(content, at: place.name)
                    }
                }
            }
        }
    }
}

extension Content {
    /// Nil if the set's bucket accepts its key. This uses the network.
    func refusal(variables: Variables) -> RemoteError? {
        guard let set = CredentialSet(self) else { return .unusable(.notACredentialSet) }
        do {
            try S3Client(Bucket(set), transport: Curl(variables: variables)).check()
            return nil
        } catch { return error }
    }
}

extension RemoteError {
    /// The store knows the key. An IP filter, or a token that may not list, keeps the check from going further.
    var provesKeyIsKnown: Bool { self == .denied || self == .noSuchBucket }
}

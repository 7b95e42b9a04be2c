import VaultCore
import VaultCrypto
import VaultText

/// The rules of `audit`. Entries pass through one at a time, and only hashes of their values stay.
package struct Audit {
    private static let warningDays: Int64 = 30
    private static let namesShown = 12

    private struct Use {
        let name: String
        let field: String
        let owner: String
        let isLocal: Bool
    }

    private let now: Timestamp
    private let maximumAge: Int?
    private let exposure: Exposure
    private var found: [Finding] = []
    private var uses: [Bytes32: [Use]] = [:]
    /// Protected entries, whose values were not looked at.
    package private(set) var sealedCount = 0

    /// `maximumAge` is in seconds.
    package init(exposure: Exposure, now: Timestamp, maximumAge: Int?) {
        self.exposure = exposure
        self.now = now
        self.maximumAge = maximumAge
    }

    package mutating func examine(_ entry: Entry, in scope: Scope) {
        guard let version = entry.heads.last(where: { $0.content != nil }), let content = version.content else {
            return
        }
        var faults = faultsOfAge(content.metadata, rotated: content.isTaggedNotSecret ? nil : version.rotation.time)
        if entry.status == .conflict { faults.append((.conflict, "two copies changed it differently")) }
        if scope == .shared, exposure.includes(entry) { faults.append((.exposed, "a removed member could read it")) }
        faults += TokenLedger.looseEnds(in: content).map { (.unrevoked, $0) }
        faults += (CredentialSet(content)?.oddities ?? []).map { (.malformed, $0.description) }
        let name = entry.name.text
        let owner = content.metadata.owner
        let isLocal = scope == .local
        if content.protection != nil {
            sealedCount += 1
        } else {
            for field in content.fields where content.holdsSecret(in: field) && Self.isWorthAuditing(field) {
                guard !field.looksLikeSetting(in: entry.name, byName: true) else { continue }
                let use = Use(name: name, field: field.name, owner: owner, isLocal: isLocal)
                uses[Hash.blake2b(field.value), default: []].append(use)
                // R2 makes its own keys, and a wrong one is malformed.
                guard content.kind != .r2, field.isNamedAsSecret, Strength.isWeak(field.value) else { continue }
                faults.append((.weak, "\(field.name) is easy to guess"))
            }
        }
        found += faults.map { Finding(rule: $0.0, name: name, detail: $0.1, owner: owner, isLocal: isLocal) }
    }

    /// Removing a set does not end the tokens that it had replaced.
    mutating func examine(removed entry: Entry, in scope: Scope) {
        guard let content = entry.versions.last(where: { $0.content != nil })?.content else { return }
        found += TokenLedger.looseEnds(in: content).map {
            Finding(
                rule: .unrevoked, name: entry.name.text, detail: "it is removed, so `vault restore` it first: " + $0,
                owner: content.metadata.owner, isLocal: scope == .local)
        }
    }

    /// By rule, then by name.
    package var findings: [Finding] {
        let all = (found + reuses).sorted {
            $0.name.hasSameBytes(as: $1.name) ? $0.detail < $1.detail : $0.name.precedesInBytes($1.name)
        }
        return Finding.Rule.allCases.flatMap { rule in all.filter { $0.rule == rule } }
    }

    /// `rotated` is nil for a setting, which never needs it.
    private func faultsOfAge(_ metadata: Metadata, rotated: Timestamp?) -> [(Finding.Rule, String)] {
        var faults: [(Finding.Rule, String)] = []
        if let expires = metadata.expires, expires <= now.adding(seconds: Self.warningDays * 86400) {
            faults.append(expires <= now ? (.expired, "since \(expires.date)") : (.expiring, "on \(expires.date)"))
        }
        if let maximumAge, let rotated, rotated.adding(seconds: Int64(maximumAge)) <= now {
            faults.append((.stale, "unchanged since \(rotated.date)"))
        }
        return faults
    }

    /// One finding for each value, under the first entry that has it.
    private var reuses: [Finding] {
        uses.values.filter { $0.count > 1 }.compactMap { group in
            let first = group[0]
            var seen: Set = [first.name]
            let others = group.map(\.name).filter { seen.insert($0).inserted }
            guard !others.isEmpty else { return nil }
            let detail =
                "\(first.field) is also in " + others.prefix(Self.namesShown).joined(separator: ", ")
                + (others.count > Self.namesShown ? " and \(others.count - Self.namesShown) more" : "")
            return Finding(rule: .reused, name: first.name, detail: detail, owner: first.owner, isLocal: first.isLocal)
        }
    }

    /// A key id is left out, since its secret tells the same story. So are switches, the `null` of a
    /// password that is not set, and short extras such as a port.
    private static func isWorthAuditing(_ field: Field) -> Bool {
        guard !field.isLiteral, !field.isBookkeeping, field.name != "accessKeyId" else { return false }
        if field.value.count >= 20 { return true }
        return field.isNamedAsSecret
            && !["", "true", "false", "null"].contains(String(decoding: field.value, as: UTF8.self))
    }
}

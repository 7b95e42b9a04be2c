import VaultCrypto
import VaultText

/// The merge of two copies of one vault. Git's driver, `vault merge` and `vault sync` all come through here.
package struct Merge: Sendable {
    package enum Outcome: Sendable { case ours, theirs, combined }

    package let outcome: Outcome
    /// The result: one side's own bytes, or a new revision.
    package let vault: Vault
    /// Entries to which their side brought something.
    package let incoming: [EntryName]
    /// Entries changed on a side that a since removed or demoted writer could sign. A person must accept them.
    package private(set) var suspect: [EntryName] = []
    /// The members were changed on one side by an owner whom the other side had removed or demoted.
    package private(set) var isRosterContested = false
    /// Who signed the side that the result is built on, if they may no longer write. What both sides agree on could then
    /// be theirs too.
    package private(set) var revokedSigner: Member?
    /// Removals and demotions taken over from the losing side of a fork.
    package private(set) var repeatedChanges: [MemberChange] = []
    /// Members whom only the losing side of a fork had added.
    package private(set) var droppedMembers: [Member] = []

    private var takesTheirPages = false

    package var needsConsent: Bool { !suspect.isEmpty || isRosterContested || revokedSigner != nil }

    /// `keys` are tried in order for the signature, which only a combined result needs. `known` is the newest roster
    /// that this machine has seen, and `floor` the highest revision.
    package init(
        ours: Vault, theirs: Vault, keys: [any MemberKey], known: Recipients? = nil, floor: Int = 0, time: Timestamp
    ) throws {
        guard ours.id == theirs.id else { throw VaultError.untrusted(.differentVaults) }
        let key = keys.first { ours.roster.member($0.publicKey) != nil && theirs.roster.member($0.publicKey) != nil }
        let newest = [known?.roster, theirs.roster, ours.roster].compactMap { $0 }
        guard
            let signer = key ?? keys.first(where: { key in !newest.contains { $0.hasRevoked(key.publicKey) } })
                ?? keys.first
        else { throw VaultError.roleTooLow(needed: .writer) }
        let rosters = try Self.mergeRosters(ours.recipients, theirs.recipients, known: known, key: signer, time: time)
        let recipients = rosters.recipients
        let pairs = try Difference(ours, theirs).pairs
        let outgoing = pairs.filter { !$0.rightContainsLeft }.map(\.name)
        incoming = pairs.filter { !$0.leftContainsRight }.map(\.name)

        let oursIsEnough = incoming.isEmpty && ours.roster.supersedes(theirs.roster)
        let theirsIsEnough = outgoing.isEmpty && theirs.roster.head == recipients.roster.head
        if oursIsEnough, !theirsIsEnough || (ours.revision, ours.digest) >= (theirs.revision, theirs.digest) {
            outcome = .ours
            vault = ours
            return
        }
        if theirsIsEnough {
            outcome = .theirs
            vault = theirs
            takesTheirPages = true
            return
        }
        for (side, names) in [(ours, outgoing), (theirs, incoming)]
        where Self.isStale(side.roster, under: recipients.roster) {
            suspect += names
        }
        suspect = Set(suspect).sorted()
        isRosterContested = rosters.isContested
        repeatedChanges = rosters.repeated
        droppedMembers = rosters.dropped

        // Building on the side with the newer roster believes it first, and can keep its pages.
        let buildsOnOurs =
            ours.roster.contains(recipients.roster.head) || !theirs.roster.contains(recipients.roster.head)
        takesTheirPages = !buildsOnOurs
        let base = buildsOnOurs ? ours : theirs
        if !recipients.roster.allows(base.signer.key, as: .writer) { revokedSigner = base.signer }
        var draft = try Draft(base: base, recipients: recipients, key: signer, time: time)
        for pair in pairs where !(buildsOnOurs ? pair.leftContainsRight : pair.rightContainsLeft) {
            if let left = pair.left, let right = pair.right {
                try draft.store(Entry.merged(ours: left, theirs: right, preferringOurs: buildsOnOurs))
            } else if let only = pair.left ?? pair.right {
                try draft.store(only)
            }
        }
        outcome = .combined
        vault = try draft.sealed(after: max(ours.revision, theirs.revision, floor))
    }

    /// Checks the hashes of the result's pages, where they are `theirs`'s own bytes.
    package func checkPagesTaken(from theirs: Vault) throws {
        guard takesTheirPages else { return }
        for row in theirs.manifest.rows
        where Hash.blake2b(try theirs.file.source.read(theirs.range(of: row))) != row.hash {
            throw VaultError.damaged(.page)
        }
    }

    private static func mergeRosters(
        _ ours: Recipients, _ theirs: Recipients, known: Recipients?, key: any MemberKey, time: Timestamp
    ) throws -> RosterMerge {
        guard let known else { return try RosterMerge(preferred: ours, other: theirs, key: key, time: time) }
        // A side that is behind a known revocation stands for the known roster, so that no merge undoes it.
        let sides = [ours, theirs].map { side in
            known.roster.supersedes(side.roster) && known.roster.revokesAnything(in: side.roster) ? known : side
        }
        let agreesWithKnown = { (side: Recipients) in
            side.roster.supersedes(known.roster) || known.roster.supersedes(side.roster)
        }
        // Our members win a fork, unless only theirs follow the line that this machine has seen.
        let theirsWin = !agreesWithKnown(sides[0]) && agreesWithKnown(sides[1])
        let merged = try RosterMerge(
            preferred: sides[theirsWin ? 1 : 0], other: sides[theirsWin ? 0 : 1], key: key, time: time)
        if sides.allSatisfy(agreesWithKnown) { return merged }
        if merged.recipients.roster.supersedes(known.roster) { return merged }
        // The files agree with each other, and fork from what this machine knows.
        return try RosterMerge(preferred: known, other: merged.recipients, key: key, time: time)
    }

    private static func isStale(_ side: Roster, under merged: Roster) -> Bool {
        side.members.contains { $0.role >= .writer && !merged.allows($0.key, as: .writer) }
    }
}

extension Vault {
    /// Whether this copy has seen all that `other` has, members included.
    package func contains(_ other: Vault) throws -> Bool {
        guard roster.supersedes(other.roster) else { return false }
        return try Difference(self, other).pairs.allSatisfy(\.leftContainsRight)
    }
}

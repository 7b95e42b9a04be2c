import TestSupport
import Testing
import VaultCore
import VaultCrypto
import VaultSystem
import VaultText

/// Four owners change the members apart, and merge each other's copies in any order.
@Suite struct RosterMergeTests {
    private struct Machine {
        let name: String
        let key: KeyPair
        var vault: Vault
        /// Guests whom a change in this copy's past removed, by the test's own count.
        var removed: Set<String> = []

        var roles: [String: Role] { Dictionary(uniqueKeysWithValues: vault.roster.members.map { ($0.name, $0.role) }) }
    }

    private struct Team {
        static let time = Timestamp(seconds: 1_700_000_000)

        var machines: [Machine]
        var guests: [String: KeyPair] = [:]
        var forkCount = 0

        init() throws {
            let keys = (0..<4).map { _ in KeyPair.random() }
            var recipients = try Recipients(founder: "owner0", key: keys[0], time: Self.time)
            for (index, key) in keys.enumerated().dropFirst() {
                let member = Member(name: "owner\(index)", key: key.publicKey, role: .owner)
                recipients = try recipients.applying(.add(member), signer: keys[0], time: Self.time)
            }
            let vault = try Draft(base: nil, recipients: recipients, key: keys[0], time: Self.time).sealed()
            machines = keys.enumerated().map { Machine(name: "owner\($0)", key: $1, vault: vault) }
        }

        /// The first owner is never demoted, so somebody can always close a fork.
        mutating func changeMembers(on index: Int, _ random: inout SeededGenerator) throws {
            let machine = machines[index]
            guard machine.roles[machine.name] == .owner else { return }
            let others = machine.roles.keys.filter { $0 != machine.name && $0 != "owner0" }.sorted()
            let target = random.pick(others)
            let change: MemberChange
            if random.number(0..<3) == 0 {
                let name = "guest\(guests.count)"
                let key = KeyPair.random()
                guests[name] = key
                change = .add(Member(name: name, key: key.publicKey, role: random.pick(Role.allCases)))
            } else if guests[target] != nil, random.number(0..<4) > 0 {
                change = .remove(name: target)
                machines[index].removed.insert(target)
            } else {
                change = .setRole(name: target, random.pick(Role.allCases.filter { $0 != machine.roles[target] }))
            }
            var draft = try Draft(
                base: machine.vault, recipients: machine.vault.recipients, key: machine.key, time: Self.time)
            draft.adopt(try draft.recipients.applying(change, signer: machine.key, time: Self.time))
            machines[index].vault = try draft.sealed()
        }

        mutating func merge(_ from: Int, into index: Int) throws {
            let ours = machines[index]
            let theirs = machines[from]
            let merge: Merge
            do {
                merge = try Merge(
                    ours: ours.vault, theirs: theirs.vault, keys: [ours.key], known: ours.vault.recipients,
                    time: Self.time)
            } catch VaultError.untrusted(.forkNeedsOwner) {
                #expect(ours.roles[ours.name] != .owner || theirs.roles[ours.name] != .owner)
                return
            }
            var result = ours
            result.vault = merge.vault
            result.removed.formUnion(theirs.removed)
            machines[index] = result
            let head = result.vault.roster.head
            let isFork = head != ours.vault.roster.head && head != theirs.vault.roster.head
            if isFork { forkCount += 1 }

            for name in result.removed {
                #expect(try !result.vault.file.hasSlot(for: #require(guests[name])), "\(name) was removed")
            }
            for (name, role) in result.roles {
                let given = [ours, theirs].compactMap { $0.roles[name] }
                #expect(given.contains { $0 >= role }, "no owner made \(name) \(role.name)")
            }
            for name in Set(ours.roles.keys).union(theirs.roles.keys) where isFork && result.roles[name] == nil {
                #expect(result.removed.contains(name) || merge.fork.dropped.contains { $0.name == name })
            }
            for side in [ours, theirs] {
                #expect(result.vault.roster.covers(side.vault.roster))
                guard isFork else { continue }
                for (name, role) in Self.demotions(in: side, unknownTo: side.name == ours.name ? theirs : ours) {
                    #expect(result.roles[name] ?? role <= role, "\(name) was demoted")
                }
            }
        }

        /// Those whose last change of role, which `other` has not heard of, made them a reader.
        private static func demotions(in side: Machine, unknownTo other: Machine) -> [String: Role] {
            let heard = Set(other.vault.roster.links.flatMap { [$0.record.hash] + $0.record.closes })
            var roles: [String: Role] = [:]
            for link in side.vault.roster.links where !heard.contains(link.record.hash) {
                for case .setRole(let name, let role) in link.record.changes { roles[name] = role }
            }
            // The other side may have taken them down and up again since.
            let raised = other.vault.roster.links.filter { !side.vault.roster.contains($0.record.hash) }
                .flatMap(\.record.changes).map(\.name)
            return roles.filter { $0.value == .reader && !raised.contains($0.key) }
        }
    }

    @Test(arguments: 1...24)
    func noMergeUndoesARemovalOrGivesMoreThanAnOwnerDid(seed: Int) throws {
        var random = SeededGenerator(seed: seed)
        var team = try Team()
        // So that every seed has a fork.
        for index in 0..<2 { try team.changeMembers(on: index, &random) }
        for _ in 0..<40 {
            let index = random.number(0..<4)
            if random.number(0..<2) == 0 {
                try team.changeMembers(on: index, &random)
            } else {
                try team.merge((index + random.number(1..<4)) % 4, into: index)
            }
        }
        for index in 1..<4 { try team.merge(index, into: 0) }
        for index in 1..<4 {
            var trust = Trust(key: team.machines[index].key.publicKey)
            trust.known = KnownVault(team.machines[index].vault.recipients)
            trust.known?.isAccepted = true
            #expect(throws: Never.self) { try trust.assess(team.machines[0].vault) }
            try team.merge(0, into: index)
        }
        #expect(team.forkCount > 0 && Set(team.machines.map(\.vault.roster.head)).count == 1)
    }
}

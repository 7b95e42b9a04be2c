import TestSupport
import VaultCore
import VaultCrypto
import VaultText

/// Four people who work on one vault through real git. The seed decides all that they do, and every id and time.
final class Model {
    static let names = ["dev/a", "dev/db/a", "prod/a", "dev/b", "prod/b", "k"]

    let seed: Int
    var random: SeededGenerator
    var oracle = Oracle()
    private(set) var people: [Person] = []
    /// In the order in which they were made.
    private(set) var commits: [Commit] = []
    private(set) var stepNumber = 0
    private(set) var transcript: [String] = []
    /// How often each thing happened.
    var tally: [String: Int] = [:]
    /// Somebody is in the middle of a git operation, or helping a colleague.
    var isBusy = false
    private(set) var snapshots: [Bytes: Snapshot] = [:]

    /// Of these seeds, every other one starts with grants, and the rest make their first on the way.
    var usesGrants: Bool { seed.isMultiple(of: 2) }

    init(seed: Int) throws {
        self.seed = seed
        random = SeededGenerator(seed: seed)
        for name in ["ana", "ben", "cy", "dan"] {
            people.append(try Person(name, key: newKey(), hasDriver: name != "dan", seed: seed, beside: people.first))
        }
        for person in people { oracle.keys[person.name] = person.key }
        let founder = people[0]
        try vault(["init", "secrets.vault"], by: founder).succeed()
        let writers = ["dev/", "prod/"].map { seed.isMultiple(of: 4) ? Rights(only: [$0: .writer]) : Rights(.writer) }
        for (person, rights) in zip(people.dropFirst(), [Rights(.owner)] + writers) {
            try vault(Edit.addMember(person.name, key: person.key.publicKey.text, rights).arguments, by: founder)
                .succeed()
        }
        for (index, name) in Self.names.prefix(3).enumerated() {
            try vault(["set", name], input: "v0\(index)", by: founder).succeed()
        }
        try founder.box.shell("git add .").succeed()
        try git(["commit", "-qm", "start"], by: founder).succeed()
        try git(["checkout", "-q", "--detach"], by: founder).succeed()
        founder.ledger = Ledger(file: try file(of: founder))
        let start = try recordCommit(by: founder, parents: [])
        for person in people {
            person.otherBranch = start
            try checkOut(start, by: person)
            try vault(["trust", start.ledger.file.pin], by: person).succeed()
            if person.hasDriver { try vault(["git", "setup"], by: person).succeed() }
        }
    }

    func step() throws {
        stepNumber += 1
        let person = random.pick(people)
        note("--- step \(stepNumber): \(person.name) at \(person.head.id.prefix(7)): \(person.ledger.file)")
        let actions: [(weight: Int, run: (Person) throws -> Void)] = [
            (38, editEntry), (6, changeMembers), (8, changeContractor), (22, merge), (6, rebase), (3, squash),
            (4, stash), (5, revert),
            (4, cherryPick), (2, reset), (1, restoreOldFile), (4, switchBranch), (3, checkAndRepair), (2, settle),
        ]
        var roll = random.number(0..<actions.reduce(0) { $0 + $1.weight })
        for action in actions {
            roll -= action.weight
            if roll < 0 { return try action.run(person) }
        }
    }

    // MARK: Commands

    private func editEntry(by person: Person) throws {
        if try perform(someEdit(by: person), by: person) { tally["edit", default: 0] += 1 }
        try commitIfChanged(by: person)
    }

    func someEdit(by person: Person) -> Edit {
        let file = person.ledger.file
        let own = Self.names.filter { file.writes($0, as: person.name) }
        let names = own.isEmpty || random.number(0..<12) == 0 ? Self.names : own
        let name = random.pick(names)
        let free = names.filter { !file[$0].isLive }
        let value = "v\(stepNumber)"
        guard file[name].isLive else {
            return !file[name].kept.isEmpty && random.number(0..<6) == 0 ? .purge(name) : .set(name, value)
        }
        switch random.number(0..<20) {
        case 0..<4: return .note(name, "n\(stepNumber)")
        case 4..<6: return .remove(name)
        case 6..<8: return .purge(name)
        case 8 where file[name].heads.joined().allSatisfy({ !$0.isProtectedValue }): return .protect(name)
        case 9..<14 where !free.isEmpty: return .move(name, to: random.pick(free))
        case 14..<16 where !free.isEmpty: return .copy(name, to: random.pick(free))
        default: return .set(name, value)
        }
    }

    private func settle(by person: Person) throws {
        guard !person.ledger.file.conflicts.isEmpty else { return try editEntry(by: person) }
        try perform(.resolve(ours: toss()), by: person)
        try commitIfChanged(by: person)
    }

    private func checkAndRepair(by person: Person) throws {
        let check = try vault(["git", "check"], by: person)
        if try isRefusedForRole(check, of: person) { return }
        try require(check.status == 0 || check.status == 10, "git check failed")
        for finding in check.text.matches(of: /\w+: it dropped changes to\n((?:  .*\n?)+)/)
        where !person.ledger.hasCarelessMerge {
            // Git's base for merges that crossed is in no commit, so a member whom a side took back can look dropped.
            let isOfMembers = finding.1.split(separator: "\n").allSatisfy { $0.hasPrefix("  member ") }
            try require(isOfMembers && person.ledger.hasCrossedMerge, "a sound merge is a finding")
        }
        guard check.status == 10, try perform(.repair(), by: person) else { return try commitIfChanged(by: person) }
        try commitIfChanged(by: person)
        try require(vault(["git", "check"], by: person).status == 0, "git repair left a finding")
        tally["repair", default: 0] += 1
    }

    // MARK: Running and recording

    func toss() -> Bool { random.number(0..<2) == 0 }

    func note(_ line: String) { transcript.append(line) }

    func file(of person: Person) throws -> Snapshot {
        let bytes = try person.box.read("secrets.vault")
        if let known = snapshots[bytes] { return known }
        let snapshot = try Snapshot(bytes, key: people[0].key)
        snapshots[bytes] = snapshot
        note("    now \(snapshot)")
        try oracle.requireExactReaders(of: snapshot)
        return snapshot
    }

    @discardableResult
    func vault(_ arguments: [String], input: String? = nil, by person: Person) throws -> Outcome {
        try run(["vault"] + arguments, input: input, by: person)
    }

    @discardableResult
    func git(_ arguments: [String], by person: Person) throws -> Outcome { try run(["git"] + arguments, by: person) }

    func checkOut(_ commit: Commit, by person: Person, with command: [String] = ["checkout", "-qf", "--detach"]) throws
    {
        try git(command + [commit.id], by: person).succeed()
        person.head = commit
        person.ledger = commit.ledger
    }

    func commitIfChanged(by person: Person) throws {
        if person.ledger.file.bytes != person.head.ledger.file.bytes { try commit(by: person) }
    }

    func commit(by person: Person, merging other: Commit? = nil) throws {
        try git(["commit", "-qa", "--allow-empty", "-m", "step \(stepNumber)"], by: person).succeed()
        try recordCommit(by: person, parents: [person.head] + (other.map { [$0] } ?? []))
    }

    @discardableResult
    func recordCommit(by person: Person, parents: [Commit]) throws -> Commit {
        let commit = Commit(id: try person.headID, parents: parents, ledger: person.ledger)
        note("    commit \(commit.id.prefix(7))")
        if !commit.ledger.hasCarelessMerge { try oracle.requireMarks(in: commit.ledger.file, after: commit.files) }
        commits.append(commit)
        person.head = commit
        return commit
    }

    private func run(_ command: [String], input: String? = nil, by person: Person) throws -> Outcome {
        let date = "@\(1_700_000_000 + transcript.count) +0000"
        let outcome = try person.box.run(
            command, input: input.map { Bytes($0.utf8) }, with: ["GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date])
        let words = command.map { $0.count < 40 ? $0 : String($0.prefix(7)) }.joined(separator: " ")
        let output = (outcome.errors + outcome.text).split(separator: "\n").filter { !$0.hasPrefix("hint:") }
        note("  \(person.name)$ \(words) -> \(outcome.status)" + output.map { "\n      " + $0 }.joined())
        try require(outcome.signal == nil && !outcome.errors.contains("Fatal error"), "\(words) crashed")
        return outcome
    }

    func newKey() -> KeyPair { KeyPair(seed: SecretBytes(copying: random.bytes(KeyPair.seedSize))) }
}

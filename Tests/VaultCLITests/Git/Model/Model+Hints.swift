import TestSupport

/// What a refusal tells the user to do, found by the words of its hint.
enum Hint: String, CaseIterable {
    case consent = "--yes"
    case resolve = "`vault resolve"
    case closeFork = "closes the fork with `vault merge`"
    case trustFile = "`vault trust` accepts this one file"
    case leaveToOwner = "Leave the merge to an owner"
    case ownerRepairs = "An owner runs `vault git repair`"
    case askForRole = "An owner can change that"

    init(in outcome: Outcome) throws {
        let hint = outcome.errors.split(separator: "\n").last ?? ""
        guard let found = Self.allCases.first(where: { hint.contains($0.rawValue) }) else {
            throw TestFailure("a refusal names no way out")
        }
        self = found
    }
}

extension Model {
    /// Runs a command and does as its refusals say, each of which must lead on. Returns false where the person rightly
    /// cannot make the edit.
    @discardableResult
    func perform(_ edit: Edit, by person: Person) throws -> Bool {
        var options: [String] = []
        var followed: [Hint] = []
        while true {
            let before: Ledger = person.ledger
            let outcome = try vault(edit.arguments + options, input: edit.input, by: person)
            let after = try file(of: person)
            if outcome.status == 0 || (edit.isMerge && outcome.errors.contains("both versions are kept")) {
                return try accept(edit, outcome, by: person, isAsked: !options.isEmpty)
            }
            person.ledger = try oracle.judgeRefusal(from: before, to: after, said: outcome.errors)
            // The entry was just purged again, or the newest members differ from those of this copy.
            if outcome.status == 3, after.bytes != before.file.bytes || edit.member != nil { return false }
            if case .closeFork = edit, outcome.status == 2 { return false }
            if try !requireNamesRole(outcome, for: person) { return false }
            let hint = try Hint(in: outcome)
            try require(!followed.contains(hint), "the hint \(hint) leads back to itself")
            followed.append(hint)
            tally["hint \(hint)", default: 0] += 1
            switch hint {
            case .consent: options.append("--yes")
            case .resolve:
                guard try perform(.resolve(ours: toss()), by: person) else { return false }
                // What the edit was meant for may be gone.
                return try edit.input != nil && perform(edit, by: person)
            case .closeFork: if try !perform(.closeFork, by: person) { try trustFile(by: person) }
            case .trustFile: try trustFile(by: person)
            case .leaveToOwner:
                if case .closeFork = edit { return false }
                guard try askOwners(toRepair: person) else { return false }
                if case .repair = edit { return false }
            case .ownerRepairs: guard try askOwners(toRepair: person) else { return false }
            case .askForRole: return false
            }
        }
    }

    /// Returns false if the command was refused for the person's role, which an owner must once have lowered.
    func requireNamesRole(_ outcome: Outcome, for person: Person) throws -> Bool {
        guard outcome.errors.contains(Hint.askForRole.rawValue) else { return true }
        let roles = Set(commits.map { $0.ledger.file.roles[person.name] })
        try require(roles.count > 1 || outcome.errors.contains("an owner"), "\(person.name) is refused, yet may write")
        tally["refused for the role", default: 0] += 1
        return false
    }

    private func accept(_ edit: Edit, _ outcome: Outcome, by person: Person, isAsked: Bool) throws -> Bool {
        let before: Ledger = person.ledger
        let after = try file(of: person)
        // With --yes, a change of members was refused first, with the names of those whom it lets in.
        let said = edit.member == nil ? outcome.errors : isAsked ? transcript.suffix(6).joined() : ""
        person.ledger = try oracle.judge(edit, from: before, to: after, said: said)
        person.knownRemovals.formUnion(person.head.ledger.removedMembers)
        if let name = edit.member, after.roles[name] == nil { person.knownRemovals.insert(name) }
        guard after.bytes != before.file.bytes, !isClosingFork(edit) else { return true }
        try oracle.requireShutOut(person.knownRemovals, of: after)
        let readable = after.items.filter { !$0.value.isConflict }.flatMap(\.value.kept)
        let purged = readable.filter(person.ledger.purged.contains)
        try require(purged.isEmpty, "a write left the purged \(purged.sorted()) readable")
        return true
    }

    private func isClosingFork(_ edit: Edit) -> Bool { if case .closeFork = edit { true } else { false } }

    func trustFile(by person: Person) throws {
        let outcome = try vault(["trust", person.ledger.file.pin], by: person)
        try outcome.succeed()
        // They were told, and took the other side all the same.
        if outcome.errors.contains("undoes the removal") { person.knownRemovals = [] }
    }

    /// Has each colleague in turn try `work` on the person's commit. The person takes the result of the first who can.
    func delegate(from person: Person, _ work: (Person) throws -> Bool) throws -> Bool {
        let start: Commit = person.head
        for helper in people where helper !== person {
            let own: Commit = helper.head
            try checkOut(start, by: helper)
            let isDone = try work(helper)
            let result: Commit = helper.head
            try checkOut(own, by: helper)
            if isDone {
                try checkOut(result, by: person)
                return true
            }
        }
        return false
    }

    private func askOwners(toRepair person: Person) throws -> Bool {
        // In the middle of a git operation, or as a helper, the person gives up.
        guard !isBusy else { return false }
        isBusy = true
        defer { isBusy = false }
        try commitIfChanged(by: person)
        let isRepaired = try delegate(from: person) { helper in
            let before = helper.ledger.file.bytes
            guard try perform(.repair, by: helper), helper.ledger.file.bytes != before else { return false }
            try commit(by: helper)
            return true
        }
        try require(isRepaired, "no owner can run the repair that \(person.name) was told to ask for")
        return true
    }
}

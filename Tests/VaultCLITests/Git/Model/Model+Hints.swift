import TestSupport

/// What a refusal tells the user to do, found by the words of its hint.
enum Hint: String, CaseIterable {
    case consent = "--yes"
    case resolve = "`vault resolve"
    case closeFork = "closes the fork with `vault merge`"
    case trustFile = "`vault trust` accepts this one file"
    case leaveToOwner = "Leave the merge to an owner"
    case ownerRepairs = "An owner runs `vault git repair` or"
    case askForRole = "An owner can change that"
    case askForFolder = "An owner changes them"
    case leaveToWriter = "Leave it to one of them"
    case pullFirst = "Bring in the newer copy first"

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
            try require(after.bytes == before.file.bytes, "a command that was refused changed the file")
            // The newest members differ from those of this copy.
            if outcome.status == 3, edit.member != nil { return false }
            if case .closeFork = edit, outcome.status == 2 { return false }
            let names = if case .resolve = edit { after.conflicts } else { edit.names }
            if try isRefusedForRole(outcome, of: person, writing: names) { return false }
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
            case .ownerRepairs:
                let named = outcome.errors.matches(of: /the commit (\w+) has a removal/).map(\.1)
                let elsewhere = commits.filter { !person.head.descends(from: $0) && named.contains($0.id.prefix(10)) }
                guard try askOwners(toRepair: person, orMerge: elsewhere) else { return false }
            case .pullFirst:
                guard try pullNewerMembers(by: person) else { return false }
                return try edit.input != nil && perform(edit, by: person)
            case .leaveToWriter:
                guard !isBusy else { return false }
                try commitIfChanged(by: person)
                try leave(to: outcome, from: person) { helper in
                    try require(perform(edit, by: helper), "\(helper.name) was named, and cannot do it")
                    try commitIfChanged(by: helper)
                }
                return false
            case .askForRole, .askForFolder: return false
            }
        }
    }

    /// Such a refusal is right only if an owner has, on some branch, kept the person from writing that.
    func isRefusedForRole(_ outcome: Outcome, of person: Person, writing names: [String] = []) throws -> Bool {
        // Two narrowings that have no folder in common merge into a removal.
        if outcome.status == 4, snapshots.values.contains(where: { $0.rights[person.name] == nil }) { return true }
        guard [Hint.askForRole, .askForFolder].contains(where: { outcome.errors.contains($0.rawValue) }) else {
            return false
        }
        let needsOwner = outcome.errors.contains("the role owner")
        let isRight = snapshots.values.contains { file in
            let role = file.rights[person.name]?.role
            return role == .reader || (needsOwner && role != .owner)
                || names.contains { !file.writes($0, as: person.name) }
        }
        try require(isRight, "\(person.name) is refused, yet may write")
        tally["refused for the role", default: 0] += 1
        return true
    }

    private func accept(_ edit: Edit, _ outcome: Outcome, by person: Person, isAsked: Bool) throws -> Bool {
        let before: Ledger = person.ledger
        let after = try file(of: person)
        // With --yes, a change of members was refused first, with the names of those whom it lets in.
        let said = edit.member == nil ? outcome.errors + outcome.text : isAsked ? transcript.suffix(6).joined() : ""
        person.ledger = try oracle.judge(edit, by: person, to: after, said: said)
        if case .removeMember(let name) = edit {
            try oracle.noteDeparture(
                of: name, after: person.head.files + [before.file], giving: after, said: outcome.errors)
            tally["departure", default: 0] += 1
        }
        // A merge puts together only what its sides had.
        let seen = [person.head] + (edit.isMerge ? [] : person.pulled)
        person.knownRemovals.formUnion(seen.flatMap(\.ledger.removedMembers))
        person.knownNarrowings.formUnion(
            (person.hasGitFile("MERGE_HEAD") ? person.head.ledger : person.ledger).narrowings)
        if let name = edit.member, after.rights[name] == nil { person.knownRemovals.insert(name) }
        guard after.bytes != before.file.bytes, !isClosingFork(edit) else { return true }
        let pin = try person.knownPin
        try oracle.requireShutOut(
            by: person, knowing: snapshots.values.first { $0.pin == pin }?.records ?? [], of: after)
        return true
    }

    private func isClosingFork(_ edit: Edit) -> Bool { if case .closeFork = edit { true } else { false } }

    func trustFile(by person: Person) throws {
        let outcome = try vault(["trust", person.ledger.file.pin], by: person)
        try outcome.succeed()
        // They were told, and took the other side all the same.
        if outcome.errors.contains("undoes the removal") {
            person.waivedRemovals.formUnion(person.knownRemovals.union(person.ledger.removedMembers))
            person.waivedNarrowings.formUnion(person.knownNarrowings.union(person.ledger.narrowings))
        }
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

    /// Has one of the members whom `refusal` names do `work` on the person's commit, and takes the result. They get a
    /// machine that knows the same members as the person's, so that nothing excuses a failure.
    func leave(to refusal: Outcome, from person: Person, _ work: (Person) throws -> Void) throws {
        let list = refusal.errors.matches(of: /needs someone who writes .*: (.*)/).last?.1 ?? ""
        let named = list.matches(of: /'(\w+)'/).map { String($0.1) }
        try require(!named.isEmpty && !named.contains(person.name), "the refusal names nobody else")
        let name = random.pick(named)
        guard let key = oracle.keys[name] else { throw TestFailure("\(name) is no member") }
        let helper = try Person(name, key: key, hasDriver: true, seed: seed, beside: people[0])
        try helper.box.shell("mkdir ~/.local; cp -R '\(person.box.home)/.local/state' ~/.local").succeed()
        try checkOut(person.head, by: helper)
        try vault(["git", "setup"], by: helper).succeed()
        try work(helper)
        tally["left to a named writer", default: 0] += 1
        try checkOut(helper.head, by: person)
    }

    /// Merges the commit that has the members whom the machine knows. Where HEAD has it already, git undid the change.
    private func pullNewerMembers(by person: Person) throws -> Bool {
        guard !isBusy else { return false }
        try commitIfChanged(by: person)
        let pin = try person.knownPin
        let holders = commits.filter { $0.ledger.file.records.contains(pin) }
        guard let newer = holders.first(where: { !person.head.descends(from: $0) }) else {
            try require(!holders.isEmpty, "no commit has the newer copy")
            return try askOwners(toRepair: person)
        }
        try merge(newer, by: person)
        return person.head.descends(from: newer)
    }

    private func askOwners(toRepair person: Person, orMerge branches: [Commit] = []) throws -> Bool {
        // In the middle of a git operation, or as a helper, the person gives up.
        guard !isBusy else { return false }
        isBusy = true
        defer { isBusy = false }
        try commitIfChanged(by: person)
        if let branch = branches.last {
            try merge(branch, by: person)
            tally["merged for a removal", default: 0] += 1
            return false
        }
        let isRepaired = try [false, true].contains { overruling in
            try delegate(from: person) { helper in
                let before = helper.ledger.file.bytes
                guard try perform(.repair(overruling: overruling), by: helper), helper.ledger.file.bytes != before
                else { return false }
                try commit(by: helper)
                return true
            }
        }
        try require(isRepaired, "no owner can run the repair that \(person.name) was told to ask for")
        return true
    }
}

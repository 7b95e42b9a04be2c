import TestSupport
import VaultText

@testable import VaultCore

extension Model {
    private enum Ending {
        case finished, refused, needsOwner
        case needsWriter(refusal: Outcome)

        var isFinished: Bool { if case .finished = self { true } else { false } }
    }

    private static let longestRebase = 6

    func merge(by person: Person) throws { try merge(someBranch(for: person), by: person) }

    func merge(_ other: Commit, by person: Person) throws {
        if other.descends(from: person.head) {
            tally["fast-forward", default: 0] += 1
            try checkOut(other, by: person, with: ["merge", "-q", "--ff-only"])
            person.pulled.append(other)
            try git(["branch", "-f", "pulled-" + other.id.prefix(7)], by: person).succeed()
            return
        }
        let ending = try merge(other, by: person, overruling: false)
        try handOver(after: ending, from: person) { try merge(other, by: $0, overruling: false) }
        guard case .needsOwner = ending else { return }
        tally["hint leaveToOwner", default: 0] += 1
        if try delegate(from: person, { try merge(other, by: $0, overruling: false).isFinished }) { return }
        tally["hint --my-members", default: 0] += 1
        if try merge(other, by: person, overruling: true).isFinished { return }
        let isMerged = try delegate(from: person) { try merge(other, by: $0, overruling: true).isFinished }
        try require(isMerged, "nobody can merge")
    }

    func squash(by person: Person) throws {
        let other = someBranch(for: person)
        let step = Integration(kind: .squash, bases: bases(of: person.head, other), theirs: other.ledger)
        try apply(step, with: ["merge", "-q", "--squash", other.id], by: person)
    }

    func cherryPick(by person: Person) throws {
        let picked = random.pick(someBranch(for: person).line(4))
        guard picked.parents.count == 1 else { return }
        let step = Integration(kind: .pick, bases: [picked.parents[0].ledger], theirs: picked.ledger)
        try apply(step, with: ["cherry-pick", "-n", picked.id], by: person)
    }

    func revert(by person: Person) throws {
        let undone = random.pick(person.head.line(4))
        guard let parent = undone.parents.first else { return }
        let step = Integration(kind: .revert, bases: [undone.ledger], theirs: parent.ledger)
        try apply(step, with: ["revert", "-n", "-m", "1", undone.id], by: person)
    }

    func restoreOldFile(by person: Person) throws {
        let old = random.pick(person.head.line(5))
        let step = Integration(kind: .revert, bases: [person.ledger], theirs: old.ledger)
        try apply(step, with: ["checkout", "-q", old.id, "--", "secrets.vault"], by: person)
    }

    func stash(by person: Person) throws {
        if let stash = person.stash {
            person.stash = nil
            let step = Integration(kind: .pick, bases: [stash.parents[0].ledger], theirs: stash.ledger)
            tally["stash", default: 0] += 1
            return try apply(step, with: ["stash", "apply", "-q", stash.id], by: person)
        }
        try perform(someEdit(by: person), by: person)
        guard person.ledger.file.bytes != person.head.ledger.file.bytes else { return }
        try git(["stash", "-q"], by: person).succeed()
        let id = try person.box.text(".git/refs/stash").trimmed
        person.stash = Commit(id: id, parents: [person.head], ledger: person.ledger)
        person.ledger = person.head.ledger
    }

    func reset(by person: Person) throws {
        tally["reset", default: 0] += 1
        let target = toss() ? random.pick(person.head.line(4)) : someBranch(for: person)
        try checkOut(target, by: person, with: ["reset", "-q", "--hard"])
    }

    func switchBranch(by person: Person) throws {
        let target: Commit = person.otherBranch
        person.otherBranch = person.head
        // A branch that is left far behind would only ever give conflicts.
        if random.number(0..<3) > 0 { try checkOut(target, by: person) }
    }

    func rebase(by person: Person) throws {
        let onto = someBranch(for: person)
        let start: Commit = person.head
        let count = start.ancestry.subtracting(onto.ancestry).count
        guard (1...Self.longestRebase).contains(count), !start.descends(from: onto) else {
            return try merge(by: person)
        }
        let stop = try rebase(onto: onto, by: person)
        try handOver(after: stop.ending, from: person) { helper in
            // A later commit can need someone else again.
            let next = try rebase(onto: onto, by: helper)
            return next.picks > stop.picks ? .finished : next.ending
        }
    }

    /// `--exec false` stops git after each commit, so that each is judged.
    private func rebase(onto: Commit, by person: Person) throws -> (ending: Ending, picks: Int) {
        let start: Commit = person.head
        var outcome = try git(["rebase", "-q", "--empty=keep", "--exec", "false", onto.id], by: person)
        person.head = onto
        person.ledger = onto.ledger
        while person.hasGitFile("rebase-merge") {
            let done = try person.box.text(".git/rebase-merge/done").split(separator: "\n")
            let id = done.last { $0.hasPrefix("pick ") }?.split(separator: " ")[1] ?? "none"
            guard let picked = commits.first(where: { $0.id.hasPrefix(id) }) else { throw TestFailure("no such pick") }
            let step = Integration(kind: .rebase, bases: [picked.parents[0].ledger], theirs: picked.ledger)
            let isStopped = done.last?.hasPrefix("pick ") == true
            let ending = try finish(step, isStopped: isStopped, said: outcome.errors, by: person)
            guard ending.isFinished else {
                try git(["rebase", "--abort"], by: person).succeed()
                try checkOut(start, by: person)
                return (ending, done.count)
            }
            if isStopped {
                try commit(by: person)
                try git(["rebase", "--continue"], by: person)
            } else {
                try recordCommit(by: person, parents: [person.head])
            }
            outcome = try git(["rebase", "--continue"], by: person)
        }
        try require(outcome.status == 0 && person.headID == person.head.id, "the rebase ended elsewhere")
        return (.finished, .max)
    }

    private func handOver(after ending: Ending, from person: Person, _ work: (Person) throws -> Ending) throws {
        guard case .needsWriter(let refusal) = ending else { return }
        try leave(to: refusal, from: person) { helper in
            try require(work(helper).isFinished, "\(helper.name) was named, and cannot finish")
        }
    }

    private func merge(_ other: Commit, by person: Person, overruling: Bool) throws -> Ending {
        guard !person.head.descends(from: other) else { return .finished }
        let before: Ledger = person.ledger
        let step = Integration(kind: .merge, bases: bases(of: person.head, other), theirs: other.ledger)
        let outcome = try git(["merge", "-q", "-m", "step \(stepNumber)", other.id], by: person)
        if outcome.status != 0, !person.hasDriver, !overruling, random.number(0..<4) == 0 {
            try git(["checkout", toss() ? "--ours" : "--theirs", "secrets.vault"], by: person).succeed()
            person.ledger = oracle.judgeCareless(step, from: before, to: try file(of: person))
            tally["careless merge", default: 0] += 1
        } else {
            let ending = try finish(
                step, isStopped: outcome.status != 0, said: outcome.errors, by: person, overruling: overruling)
            guard ending.isFinished else {
                try checkOut(person.head, by: person, with: ["reset", "-q", "--hard"])
                return ending
            }
        }
        if outcome.status == 0 {
            try recordCommit(by: person, parents: [person.head, other])
        } else {
            try commit(by: person, merging: other)
        }
        return .finished
    }

    /// For a git command that leaves the commit to the user.
    private func apply(_ step: Integration, with command: [String], by person: Person) throws {
        let ending = try attempt(step, with: command, by: person)
        try handOver(after: ending, from: person) { try attempt(step, with: command, by: $0) }
    }

    private func attempt(_ step: Integration, with command: [String], by person: Person) throws -> Ending {
        let outcome = try git(command, by: person)
        try require(outcome.status <= 1, "git failed")
        let ending = try finish(step, isStopped: outcome.status != 0, said: outcome.errors, by: person)
        guard ending.isFinished else {
            try checkOut(person.head, by: person, with: ["reset", "-q", "--hard"])
            return ending
        }
        try commit(by: person)
        return .finished
    }

    /// Does what git and the driver ask for, and judges the result.
    private func finish(
        _ step: Integration, isStopped: Bool, said: String, by person: Person, overruling: Bool = false
    ) throws -> Ending {
        // Whoever overrules a fork has asked to keep their own place.
        var said = said + (overruling ? "'\(person.name)'" : "")
        if isStopped, !said.contains("both versions are kept") || step.bases.count > 1 {
            var options = overruling ? ["--my-members"] : []
            while true {
                let outcome = try vault(["merge"] + options, by: person)
                said += outcome.errors
                if outcome.status == 0 || outcome.errors.contains("both versions are kept") { break }
                if try isRefusedForRole(outcome, of: person) { return .refused }
                let hint = try Hint(in: outcome)
                if hint == .leaveToOwner { return .needsOwner }
                if hint == .leaveToWriter {
                    try requireCause(toStop: step, by: person)
                    return .needsWriter(refusal: outcome)
                }
                try require(hint == .consent && !options.contains("--yes"), "the hint \(hint) does not finish a merge")
                options.append("--yes")
                tally["hint consent", default: 0] += 1
            }
        }
        let before = person.ledger.file
        let result = try file(of: person)
        note("    judging \(step.kind) of \(step.theirs.file)" + step.bases.map { "\n      base \($0.file)" }.joined())
        person.ledger = try oracle.judge(step, from: person.ledger, to: result, said: said)
        if step.kind == .squash, Area.all.contains(where: { isRolledBack($0, from: before, to: result) }) {
            person.ledger.hasCarelessMerge = true
        }
        tally["\(step.kind)", default: 0] += 1
        // Now and then a conflict is committed as it stands, with both versions in it.
        let conflicts = result.conflicts.filter { result.writes($0, as: person.name) }
        guard isStopped, !conflicts.isEmpty, random.number(0..<8) > 0 else { return .finished }
        tally["conflict", default: 0] += 1
        let wasBusy = isBusy
        isBusy = true
        defer { isBusy = wasBusy }
        return try perform(.resolve(ours: toss()), by: person) ? .finished : .refused
    }

    /// A squash leaves out the commit which would show that a writer's revert put the older section there.
    private func isRolledBack(_ area: Area, from before: Snapshot, to after: Snapshot) -> Bool {
        after.hasSections && before.section(holding: area).isLater(than: after.section(holding: area))
    }

    /// Under the same members, anyone who writes somewhere can merge sections that only one side has moved on.
    private func requireCause(toStop step: Integration, by person: Person) throws {
        let base = step.bases[0].file
        let sides = [person.ledger.file, step.theirs.file]
        guard step.bases.count == 1, try person.knownPin == base.pin, sides.allSatisfy({ $0.pin == base.pin }) else {
            return
        }
        let hasCause = Area.all.contains { area in
            let start = base.section(holding: area)
            let changed = sides.map { $0.section(holding: area) }.filter { $0.digest != start.digest }
            let isRevert = changed.contains { $0.revision <= start.revision }
            return !base.writes(area, as: person.name)
                && (changed.count == 2 || (isRevert && ![.merge, .squash].contains(step.kind)))
        }
        try require(hasCause, "\(person.name) is stopped, though only one side changed each section")
    }

    private func someBranch(for person: Person) -> Commit {
        let heads: [Commit] = people.filter { $0 !== person }.map { $0.head } + [person.otherBranch]
        let unmerged = heads.filter { !person.head.descends(from: $0) }
        return random.pick(unmerged.isEmpty ? heads : unmerged)
    }

    func bases(of left: Commit, _ right: Commit) -> [Ledger] {
        var bases: [Commit] = []
        for commit in commits.reversed() where left.descends(from: commit) && right.descends(from: commit) {
            if !bases.contains(where: { $0.descends(from: commit) }) { bases.append(commit) }
        }
        return bases.map(\.ledger)
    }
}

import VaultCore
import VaultEngine
import VaultText

enum ResolveCommand: Command {
    static var name: String { "resolve" }
    static var operands: String { "[SELECTOR]" }
    static var ours: Option { Option("ours", "Keep the version of the copy that was merged into") }
    static var theirs: Option { Option("theirs", "Keep the version that was merged in") }
    static var version: Option { Option("version", value: "N", "Keep version N") }
    static var all: Option { Option("all", "Settle every conflict") }
    static var options: [Option] { [ours, theirs, version, all, .json] }

    static var help: Help {
        Help(
            summary: "Show conflicts, or settle them",
            examples: [
                "vault resolve", "vault resolve db/password --theirs", "vault resolve prod/ --ours",
                "vault resolve --all --theirs",
            ],
            details: """
                Without a choice it shows each side's version, author and time; `vault get NAME --version N` reads one.
                The side that loses stays in history: resolving erases nothing, and `vault forget` does. In a rebase, as
                in git, ours is the branch that you rebase onto.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        try arguments.requireAtMostOne(of: [ours, theirs, version])
        let choice: Resolution? =
            arguments.has(ours)
            ? .ours : arguments.has(theirs) ? .theirs : try arguments.number(version).map(Resolution.version)
        let selector = try arguments.selectors().first
        guard selector == nil || !arguments.has(all) else { throw arguments.usage("give either SELECTOR or --all") }
        guard selector != nil || arguments.has(all) || choice == nil else {
            throw arguments.usage("give NAME, PREFIX/ or --all")
        }
        let isOneName = if case .name = selector { true } else { false }
        guard isOneName || !arguments.has(version) else { throw arguments.usage("--version needs one NAME") }
        let store = try context.store()
        let names = try store.conflicts(selector)
        if names.isEmpty, let text = try arguments.text(0) {
            throw Failure(.notFound, "'\(text)' is not in conflict", hint: "`vault resolve` lists the conflicts.")
        }
        // Settling stages the file, so whatever a person changes after that must be staged again.
        let restage =
            try MergeCommand.waitingGit(context).map { " && git add " + ShellQuoting.word(":/" + $0.trackedPath) } ?? ""
        guard let choice, !names.isEmpty else {
            show(try store.sides(ofConflicts: names), asJSON: arguments.has(.json), restage: restage, context)
            return .done
        }
        context.warnIfGiven(.json, arguments, hasNoEffect: "with a choice")
        let resolved = try store.resolve(names, with: choice)
        for settlement in resolved { tellWhatIsLeft(after: settlement, restage: restage, context) }
        let left = try store.info.conflictCount
        let settled = isOneName ? "'\(names[0])'" : counted(resolved.count, "conflict")
        context.note("Resolved \(settled)." + (left > 0 ? " \(counted(left, "conflict")) left." : ""))
        if left == 0 { try MergeCommand.stageIfUnmerged(context) }
        return .done
    }

    private static func tellWhatIsLeft(after settlement: Settlement, restage: String, _ context: Context) {
        let name = settlement.name
        let erasing: [Entry.SideChange] = [.purged, .protected, .replaced]
        if let winner = settlement.winner, erasing.contains(winner.change), !settlement.readableVersions.isEmpty {
            let versions = settlement.readableVersions.map(String.init).joined(separator: ", ")
            context.warn(
                "'\(name)' still holds a value in the clear, in version\(settlement.readableVersions.count == 1 ? "" : "s") "
                    + "\(versions); `vault forget \(name.word)\(restage)` erases its history")
        }
        for loser in settlement.losers where settlement.winner?.version.holdsValueInTheClear != false {
            switch loser.change {
            case .purged, .protected:
                context.warn("one side had \(loser.change.rawValue) '\(name)', and this choice keeps it readable")
            case .replaced:
                context.warn(
                    "one side had erased '\(name)' and set a new value, and this choice keeps the old one readable")
            case .moved:
                let cure = loser.destination.flatMap { destination in
                    destination.hasChangedSince
                        ? nil
                        : "; to take this one there, run `\(commands(moving: name, to: destination.name) + restage)`"
                }
                context.warn(
                    "one side had moved '\(name)', and the new name does not get this value" + (cure ?? ""))
            case .changed, .removed: break
            }
        }
    }

    /// A copy and a removal erase nothing, where `mv` could.
    private static func commands(moving name: EntryName, to destination: EntryName) -> String {
        "vault rm \(destination.word) && vault cp \(name.word) \(destination.word) && vault rm \(name.word)"
    }

    private static func show(_ sides: [ConflictSide], asJSON: Bool, restage: String, _ context: Context) {
        if asJSON {
            let objects = sides.map { side in
                JSON.object([
                    ("name", .string(side.name.text)), ("side", .string(side.place.rawValue)),
                    ("version", .integer(side.number)), ("author", .string(side.version.author)),
                    ("time", .string(side.version.time.iso)), ("removed", .bool(side.version.content == nil)),
                    ("change", .string(side.change.rawValue)), ("movedTo", .optional(side.destination?.name.text)),
                ])
            }
            return context.write(.array(objects))
        }
        if sides.isEmpty { context.note("There is no conflict.") }
        let rows = sides.map { side in
            [
                side.name.text.printable, side.place.rawValue, "version \(side.number)", side.version.time.iso,
                side.version.author.printable, side.change.rawValue,
            ]
        }
        context.write(Table(rows).text)
        try? context.flush()
        for side in sides {
            guard let (destination, hasChangedSince) = side.destination else { continue }
            guard !hasChangedSince else {
                context.note(
                    "'\(side.name)' seems to have moved to '\(destination)', which has changed since. Make the other side's edit "
                        + "there with `vault set \(destination.word)`, and settle this with --\(side.place.rawValue).")
                continue
            }
            let keep = "vault resolve \(side.name.word) --\(side.place == .ours ? "theirs" : "ours")"
            context.note("'\(side.name)' seems to have moved to '\(destination)'. To take the other side's edit there:")
            context.note("  \(keep) && \(commands(moving: side.name, to: destination) + restage)")
        }
    }
}

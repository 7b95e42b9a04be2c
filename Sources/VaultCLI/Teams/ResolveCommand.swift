import VaultCore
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
                The side that loses stays in history, unless a purge or a protection wins. In a rebase, as in git, ours is the
                branch that you rebase onto.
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
        let entries = try names.compactMap { try store.find($0, in: .shared)?.entry }
        guard let choice, !names.isEmpty else {
            show(entries, asJSON: arguments.has(.json), context)
            return .done
        }
        context.warnIfGiven(.json, arguments, hasNoEffect: "with a choice")
        let resolved = Set(try store.resolve(names, with: choice))
        for entry in entries where resolved.contains(entry.name) {
            if let content = try store.find(entry.name, in: .shared)?.entry.current() {
                warnOfLoser(in: entry, to: content, context)
            }
        }
        let left = try store.info.conflictCount
        let settled = isOneName ? "'\(names[0])'" : counted(resolved.count, "conflict")
        context.note("Resolved \(settled)." + (left > 0 ? " \(counted(left, "conflict")) left." : ""))
        if left == 0 { try MergeCommand.stageIfUnmerged(context) }
        return .done
    }

    private static func warnOfLoser(in entry: Entry, to winner: Content, _ context: Context) {
        let changes = entry.heads.map(entry.change)
        if changes.contains(.moved) {
            context.warn("one side had moved '\(entry.name)', and the new name keeps the value from before")
        }
        if winner.protection == nil, let lost = changes.first(where: { $0 == .purged || $0 == .protected }) {
            context.warn("one side had \(lost.rawValue) '\(entry.name)', and this choice keeps it readable")
        } else if zip(entry.heads, changes).contains(where: { $1 == .replaced && $0.content != winner }) {
            context.warn(
                "one side had purged '\(entry.name)' and set a new value, and this choice keeps the old one readable")
        }
    }

    private static func show(_ entries: [Entry], asJSON: Bool, _ context: Context) {
        let sides = entries.flatMap { entry in
            entry.heads.enumerated().map { index, head in
                let side = index == 0 ? "ours" : index == entry.headCount - 1 ? "theirs" : "other"
                return (
                    name: entry.name.text, side: side, number: entry.number - entry.headCount + 1 + index, head: head,
                    change: entry.change(madeBy: head).rawValue
                )
            }
        }
        if asJSON {
            let objects = sides.map { side in
                JSON.object([
                    ("name", .string(side.name)), ("side", .string(side.side)), ("version", .integer(side.number)),
                    ("author", .string(side.head.author)), ("time", .string(side.head.time.iso)),
                    ("removed", .bool(side.head.content == nil)), ("change", .string(side.change)),
                ])
            }
            return context.write(.array(objects))
        }
        if sides.isEmpty { context.note("There is no conflict.") }
        let rows = sides.map { side in
            [
                side.name.printable, side.side, "version \(side.number)", side.head.time.iso,
                side.head.author.printable,
                side.change,
            ]
        }
        context.write(Table(rows).text)
    }
}

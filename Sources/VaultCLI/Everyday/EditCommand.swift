import VaultCore
import VaultEngine
import VaultSystem
import VaultText

enum EditCommand: Command {
    static var name: String { "edit" }
    static var operands: String { "[NAME] [FIELD]" }
    static var options: [Option] { [.environment("Edit this environment, as a .env file"), .plainSettings, .local] }

    static var help: Help {
        Help(
            summary: "Change a value, or an environment, in your editor",
            examples: ["vault edit tls/key", "EDITOR='code --wait' vault edit db/main password", "vault edit -e dev"],
            details: """
                Opens EDITOR, else VISUAL, else vi, on a file in memory. An entry or field that does not exist is
                created. If the editor fails, nothing changes. If someone changed the field meanwhile, theirs stays,
                yours is stored under unsaved-edits/, and the exit status is 6.

                With -e it shows the environment's shared variables or, with --local, your own. A changed or new
                line is set as by `vault set -e`, a deleted one is removed, and the others change nothing.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        if arguments.has(.environment) { return try editVariables(arguments, context) }
        try arguments.requireEnvironment(for: [.plainSettings])
        guard !arguments.operands.isEmpty else { throw arguments.usage("NAME is missing") }
        let editor = try TextEditor(context)
        let store = try context.store()
        let target = try GetCommand.target(arguments, store)
        try store.requireWriting(target.name, in: arguments.scope)
        try store.requireGitAllowsWriting(in: arguments.scope)
        if try store.find(target.name, in: arguments.scope) == nil {
            context.warnIfAssignment(newName: target.name.text)
        }
        let edit = try FieldEdit(target, in: arguments.scope, of: store)
        let original = edit.original
        guard !original.contains(0), String(ifUTF8: original) != nil else {
            throw Failure(.badInput, "the value is not text", hint: "Replace it with `vault set --from-file`.")
        }
        var value = try editor.edit(original, name: edit.name.lastPart)
        // Most editors end the last line by themselves.
        if original.last != .lineFeed {
            value.removeLast(
                value.dropLast() == original[...] && value.last == .lineFeed ? 1 : ValueInput.lineEndSize(of: value))
        }
        guard value != original else {
            context.confirmDone("Nothing was changed.")
            return .done
        }
        guard !value.isEmpty else {
            throw Failure(
                .badInput, "the file was left empty", hint: "Nothing was changed. `vault rm` removes an entry.")
        }
        let place = try savePatiently(value, of: edit, context)
        guard place == edit.name else {
            throw Failure(
                .conflict, "'\(edit.name)' was changed while you edited it",
                hint: "That change stays. Yours is stored too: `vault get \(place.word)` prints it.")
        }
        context.confirmDone("Stored '\(edit.name)'.")
        return .done
    }

    /// The text exists nowhere else, so a full disk or a held lock gets another try.
    private static func savePatiently(_ value: Bytes, of edit: FieldEdit, _ context: Context) throws -> EntryName {
        while true {
            do { return try edit.save(value) } catch let error as SystemError where context.console.terminal != nil {
                context.report(error)
                guard try context.console.confirm("Try again to store the edit?", default: true) == true else {
                    throw error
                }
            }
        }
    }
}

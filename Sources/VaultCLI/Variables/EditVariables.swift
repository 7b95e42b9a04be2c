import VaultMigration
import VaultProject
import VaultText

extension EditCommand {
    /// `edit -e ENV`.
    static func editVariables(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        guard arguments.operands.isEmpty else {
            throw arguments.usage("-e edits a whole environment, and takes no NAME")
        }
        try arguments.requireAtMostOne(of: [.plainSettings, .local])
        let editor = try TextEditor(context)
        let chosen = try ChosenEnvironments(arguments, context)
        let edit = try EnvironmentEdit(chosen.only(), of: chosen.folder, local: arguments.has(.local))
        try chosen.folder.openStore?.requireGitAllowsWriting(in: arguments.scope)
        let writer = VariableWriter(chosen.folder, arguments, context)
        var text = edit.text
        while true {
            text = try editor.edit(text, name: "variables.env")
            do {
                let changes: [VariableChange]
                do { changes = try edit.changes(in: text) } catch let error as ImportError {
                    throw error.failure(hint: "Each line is NAME=value. Single quotes keep a value as it stands.")
                }
                if changes.isEmpty { context.confirmDone("Nothing was changed.") }
                let agreed = try writer.offeringSettings(among: changes, isAgreed: arguments.has(.plainSettings))
                try edit.requireUnchangedSinceOpened(changes)
                try writer.write(agreed)
                return .done
            } catch VariableError.changedMeanwhile(let names) {
                let entry = try edit.keep(text)
                throw Failure(
                    .conflict, "\(names.joined(separator: ", ")) changed while you edited",
                    hint: "Nothing was changed. Your text is a local entry: `vault get \(entry.word)` prints it.")
            } catch let error where context.console.terminal != nil {
                // The text exists nowhere else.
                context.report(error)
                guard try context.console.confirm("Edit it again?", default: true) == true else {
                    return Failure(error).status
                }
            }
        }
    }
}

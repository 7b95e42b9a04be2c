import VaultCore
import VaultCrypto
import VaultEngine
import VaultText

struct EditCommand: Command {
    static var name: String { "edit" }
    static var operands: String { "NAME [FIELD]" }
    static var options: [Option] { [.local] }

    static var help: Help {
        Help(
            summary: "Change a value in your editor",
            examples: ["vault edit tls/key", "EDITOR='code --wait' vault edit db/main password"],
            details: """
                Opens EDITOR, else VISUAL, else vi, on a file in memory. An entry or field that does not exist is
                created. If the editor fails, nothing changes. If someone changed the field meanwhile, theirs stays,
                yours is stored under unsaved-edits/, and the exit status is 6.
                """)
    }

    private let session: Session
    private let scope: Scope
    private let entry: EntryName
    private let field: String
    private let key: ProtectionKey?
    /// The entry in the clear, as it was when the editor opened.
    private let opened: Content?

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let editor = try TextEditor(context)
        let edit = try EditCommand(arguments, context.session())
        let original = edit.opened?[edit.field] ?? []
        guard !original.contains(0), String(ifUTF8: original) != nil else {
            throw Failure(.badInput, "the value is not text", hint: "Replace it with `vault set --from-file`.")
        }
        var value = try editor.edit(original, name: edit.entry.lastPart)
        // Most editors end the last line by themselves.
        if original.last != 10 {
            value.removeLast(
                value.dropLast() == original[...] && value.last == 10 ? 1 : ValueInput.lineEndSize(of: value))
        }
        guard value != original else {
            context.confirmDone("Nothing was changed.")
            return .done
        }
        guard !value.isEmpty else {
            throw Failure(
                .badInput, "the file was left empty", hint: "Nothing was changed. `vault rm` removes an entry.")
        }
        let place = try edit.storePatiently(value, context)
        guard place == edit.entry else {
            throw Failure(
                .conflict, "'\(edit.entry)' was changed while you edited it",
                hint: "That change stays. Yours is stored too: `vault get \(place.word)` prints it.")
        }
        context.confirmDone("Stored '\(edit.entry)'.")
        return .done
    }

    private init(_ arguments: Arguments, _ session: Session) throws {
        (self.session, scope) = (session, arguments.scope)
        if scope == .shared, session.member?.role == .reader { throw VaultError.roleTooLow(needed: .writer) }
        let target = try GetCommand.target(arguments, session)
        let stored = try session.find(target.name, in: scope)?.entry.current()
        (entry, field) = (target.name, target.field ?? stored?.kind.mainField ?? "value")
        if let stored, target.field == nil, stored[field] == nil { throw VaultError.noField(field, in: entry) }
        key = try session.protectionKey(for: entry, stored: stored, .keep)
        opened = try stored.map { try session.unprotected($0, of: target.name) }
        session.noticeIfHidden(entry, changedIn: scope)
    }

    /// The text exists nowhere else, so a full disk or a held lock gets another try.
    private func storePatiently(_ value: Bytes, _ context: Context) throws -> EntryName {
        while true {
            do { return try store(value) } catch {
                guard case .system = error, context.console.terminal != nil else { throw error }
                context.report(error)
                guard try context.console.confirm("Try again to store the edit?", default: true) == true else {
                    throw error
                }
            }
        }
    }

    /// Returns where the value went. A change to another field is no obstacle.
    private func store(_ value: Bytes) throws(VaultError) -> EntryName {
        try session.update(scope) { draft throws(VaultError) in
            let isInConflict = try draft.entry(entry)?.status == .conflict
            let stored = isInConflict ? nil : try draft.content(entry)
            let current = if let key { stored?.unprotected(with: key) } else { stored }
            let isAsOpened = (current == nil) == (opened == nil) && current?[field] == opened?[field]
            guard isAsOpened, !isInConflict, stored?.protection == key?.parameters else {
                let spare = try EntryName("unsaved-edits/" + Hex.encode(Random.bytes(6)))
                var content = Content(value: value)
                content.metadata.note = "An edit of \(entry):\(field)"
                try draft.put(sealed(content, earlier: nil), at: spare)
                return spare
            }
            var content = current ?? Content()
            content[field] = value
            try draft.put(sealed(content, earlier: stored), at: entry)
            return entry
        }
    }

    private func sealed(_ content: Content, earlier: Content?) throws(VaultError) -> Content {
        guard let key else { return content }
        return try content.protected(with: key, earlier: earlier)
    }
}

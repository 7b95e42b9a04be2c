import VaultCore
import VaultText

/// A `.env` file as entries, one for each variable.
enum EnvFile {
    static func read(_ text: Bytes, of bytes: Bytes, _ options: Import.Options, into batch: inout Batch) throws {
        var file = DotEnv(dialect: options.dialect, inherited: options.inherited)
        file.findings = batch.warnings
        let outcome = Result {
            // Compose reads line ends as they were before decoding.
            try options.dialect == .compose ? file.read(bytes, from: batch.warnings.source) : file.read(text: text)
        }
        if let tool = file.variables.lazy.compactMap(Encryptor.init(ofVariable:)).first {
            throw ImportError(.encrypted(by: tool))
        }
        batch.warnings = file.findings
        // The first fault is named, since ciphertext explains what is odd about the lines below it.
        for variable in file.variables {
            try batch.add(value: variable.value, named: variable.name, line: variable.line)
        }
        try outcome.get()
        try batch.requireSome("variables")
        let lowered = file.variables.filter { $0.name.utf8.contains(where: \.isASCIILowercase) }
        guard let first = lowered.first else { return }
        let others = lowered.count > 1 ? " and \(lowered.count - 1) more" : ""
        batch.warnings.add(
            .odd, line: first.line,
            "`vault run` will give '\(first.name.asLabel)'\(others) in upper case, unless you add --keep-case; "
                + "`vault adopt` keeps every name as it is")
    }

    /// Whether the file is just what `vault env` prints for sh or systemd, with a CR or with bytes that are not text
    /// between its quotes. Decoding would change or refuse those.
    static func isVerbatim(_ bytes: Bytes) -> Bool {
        guard bytes.contains(where: { $0 == .carriageReturn || !$0.isASCII }) else { return false }
        var cursor = Cursor(bytes)
        repeat {
            let isCleared = cursor.skip(word: "unset ")
            let isShell = isCleared || cursor.skip(word: "export ")
            guard !cursor.take(while: \.isVariableNamePart).isEmpty,
                isCleared || (cursor.skip("=") && (isShell ? skipShellWord(&cursor) : skipSystemdValue(&cursor))),
                cursor.skip("\n")
            else { return false }
        } while !cursor.isAtEnd
        return true
    }

    private static func skipShellWord(_ cursor: inout Cursor) -> Bool {
        repeat {
            guard cursor.skip("'") else { return false }
            cursor.take { $0 != .apostrophe && $0 != .nul }
            guard cursor.skip("'") else { return false }
        } while cursor.skip(word: "\\'")
        return true
    }

    private static func skipSystemdValue(_ cursor: inout Cursor) -> Bool {
        guard cursor.skip("\"") else {
            cursor.take { $0.isASCIIAlphanumeric || "_./:+=@,%-".utf8.contains($0) }
            return true
        }
        while String(ifUTF8: cursor.take { $0 != .quote && $0 != .backslash && $0 != .nul }) != nil {
            guard cursor.skip("\\") else { return cursor.skip("\"") }
            guard "\"\\$`".unicodeScalars.contains(where: { cursor.skip($0) }) else { break }
        }
        return false
    }
}

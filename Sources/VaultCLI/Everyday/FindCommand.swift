import VaultText

enum FindCommand: Command {
    static var name: String { "find" }
    static var operands: String { "TEXT" }
    static var options: [Option] { Listing.options }

    static var help: Help {
        Help(
            summary: "Search names, notes and tags", examples: ["vault find stripe", "vault find -l 'on call'"],
            details: "Lists, as `vault ls` does, the entries that hold TEXT in any case. Values are not searched.")
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let wanted = folded(try arguments.text(0) ?? "")
        guard !wanted.isEmpty else { throw arguments.usage("TEXT is empty") }
        try Listing(arguments, context).print { entry in
            let metadata = entry.heads.compactMap { $0.content?.metadata }
            let texts = [entry.name.text] + metadata.flatMap { [$0.note] + $0.tags }
            return texts.contains { folded($0).firstRange(of: wanted) != nil }
        }
        return .done
    }

    private static func folded(_ text: String) -> Bytes { Bytes(NFC.normalize(text.lowercased()).utf8) }
}

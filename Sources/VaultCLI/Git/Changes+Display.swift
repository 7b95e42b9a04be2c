import VaultCore
import VaultEngine
import VaultText

extension VaultChanges.OfEntry {
    /// `quote` makes stored text safe for where it is shown.
    func details(_ quote: (String) -> String) -> String {
        let origin = oldName.map { ["from " + quote($0.text)] } ?? []
        let marks = (erasesHistory ? ["history erased"] : []) + (isInConflict ? ["in conflict"] : [])
        return (origin + fields.map(quote) + (metadata + marks).map { "(\($0))" }).joined(separator: ", ")
    }

    var jsonPairs: [(key: String, value: JSON)] {
        [
            ("name", .string(name.text)), ("change", .string(kind.rawValue)), ("fields", .strings(fields)),
            ("metadata", .strings(metadata)), ("from", .optional(oldName?.text)), ("erased", .bool(erasesHistory)),
            ("conflict", .bool(isInConflict)),
        ]
    }
}

/// For `git diff --reveal`.
extension VaultChanges.OfEntry {
    /// Each field that differs. A side is nil where it lacks the field, or has it under a protection.
    private var values: [(field: String, old: Bytes?, new: Bytes?)] {
        let names = (after ?? Content()).fieldNames(differingIn: before ?? Content())
        let readable = [before, after].map { $0?.protection == nil ? $0 : nil }
        return names.map { ($0, readable[0]?[$0], readable[1]?[$0]) }
    }

    var valueLines: [String] {
        values.flatMap { field, old, new in
            [("-", old), ("+", new)].compactMap { sign, value in
                value.map { "\(sign) \(name):\(field) = \(String(decoding: $0, as: UTF8.self))".printable }
            }
        }
    }

    var valuesJSON: JSON {
        .array(
            values.map {
                .object([
                    ("field", .string($0.field)), ("old", $0.old.map(JSON.bytes) ?? .null),
                    ("new", $0.new.map(JSON.bytes) ?? .null),
                ])
            })
    }
}

extension VaultChanges.OfMember {
    func details(_ quote: (String) -> String) -> String {
        let grants = member.access.grants.map { "\($0.role.name) of \(quote($0.folder.text))" }
        return ((grants.isEmpty ? [member.role.name] : grants) + ["\(member.kind) \(member.key.fingerprint)"]).joined(
            separator: ", ")
    }
}

extension GitReview.Signature {
    var jsonPairs: [(key: String, value: JSON)] {
        [
            ("commit", .optional(commit)), ("time", .string(time.iso)), ("signer", .string(name)),
            ("mayWrite", .bool(mayStillWrite)),
        ]
    }
}

extension String {
    /// A code span, inside which Markdown and a git host leave links, mentions and tags as text.
    var asMarkdownCode: String {
        let text = printable
        let backtick = UInt8(ascii: "`")
        let longestRun = text.utf8.split { $0 != backtick }.map(\.count).max() ?? 0
        let fence = String(repeating: "`", count: longestRun + 1)
        let needsPadding = [text.utf8.first, text.utf8.last].contains { $0 == backtick || $0 == .space }
        return needsPadding ? "\(fence) \(text) \(fence)" : fence + text + fence
    }
}

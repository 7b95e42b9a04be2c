import VaultCore
import VaultText

extension Store {
    /// A line for each member, field and piece of metadata, each naming its entry so that a hunk needs no context.
    package func outline() throws -> [String] {
        var lines = shared.vault.roster.members.map { "member \($0.name): \($0.access), \($0.key.fingerprint)" }
        lines += shared.vault.sections.filter { !$0.isReadable }.map {
            "\($0.folder): (not yours to read) #\($0.digest.hex.prefix(12))"
        }
        try shared.vault.forEach(prefix: "") { encoded in
            let entry = try encoded.decoded()
            if entry.status == .conflict { lines.append("\(entry.name): in conflict") }
            for content in entry.heads.compactMap({ $0.content }) {
                // The digest is keyed with the reader's own key, so a pasted diff lets nobody test a guess.
                lines += Self.parts(of: content).map { label, value in
                    let digest = shared.key.privateDigest(of: Bytes("\(entry.name)\0\(label)\0".utf8) + value)
                    return "\(entry.name): \(label) #\(digest.hex.prefix(12))"
                }
            }
        }
        return lines
    }

    private static func parts(of content: Content) -> [(label: String, value: Bytes)] {
        let metadata = content.metadata
        let texts = [
            ("(kind)", content.kind == .secret ? "" : content.kind.name), ("(note)", metadata.note),
            ("(owner)", metadata.owner),
            ("(tags)", metadata.tags.joined(separator: "\0")), ("(expiry)", metadata.expires?.iso ?? ""),
            ("(protected)", content.protection == nil ? "" : "yes"),
        ]
        return content.fields.map { ($0.name, $0.value) }
            + texts.filter { !$0.1.isEmpty }.map { ($0.0, Bytes($0.1.utf8)) }
    }
}

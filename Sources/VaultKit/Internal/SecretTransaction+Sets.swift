import FoundationEssentials
import VaultCore
import VaultMigration
import VaultText

extension SecretTransaction {
    mutating func loadSets() throws(SecretStoreError) -> [R2Credentials] {
        var entries: [NamedContent] = []
        for name in try setNames() {
            if let content = try attempt.content(name, in: .shared) { entries.append(NamedContent(name, content)) }
        }
        // The names are in order, and the sort is stable.
        entries.sort { $0.content.metadata.position ?? .max < $1.content.metadata.position ?? .max }
        return try sets(in: entries)
    }

    mutating func replaceSets(with sets: [R2Credentials]) throws(SecretStoreError) {
        let entries: [NamedContent]
        let folder = try folder()
        do { entries = try SetList.entries(for: sets.map { ($0.listedName, $0.content) }, prefix: folder) } catch {
            guard case .refused(let cause) = error.cause else { throw .invalidInput(reason: error.description) }
            throw SecretStoreError(cause)
        }
        let kept = Set(entries.map(\.name))
        for name in try setNames() where !kept.contains(name) { try attempt.remove(name, in: .shared) }
        for var entry in entries {
            if case .content(let stored) = try attempt.stored(entry.name, in: .shared) {
                guard stored.kind == .r2 else { throw .wrongKind(name: entry.name.text) }
                let position = entry.content.metadata.position
                entry.content.metadata = stored.metadata
                entry.content.metadata.position = position
            }
            try attempt.put(entry.content, at: entry.name, in: .shared)
        }
    }

    mutating func addSets(inLegacy json: Data) throws(SecretStoreError) -> [R2Credentials] {
        let entries: [NamedContent]
        let folder = try folder()
        do { entries = try Import(Bytes(json), format: .legacy, prefix: folder).entries } catch {
            throw .invalidInput(reason: "the legacy store cannot be read: \(error.description)")
        }
        for entry in entries {
            guard let stored = try attempt.content(entry.name, in: .shared) else {
                try attempt.put(entry.content, at: entry.name, in: .shared)
                continue
            }
            guard stored.kind == .r2, stored.fields == entry.content.fields else {
                throw .alreadyExists(name: entry.name.text)
            }
        }
        return try sets(in: entries)
    }

    private mutating func setNames() throws(SecretStoreError) -> [EntryName] {
        var names: [EntryName] = []
        for name in try attempt.names(prefix: folder() + "r2/", in: .shared) {
            guard case .content(let content) = try attempt.stored(name, in: .shared) else {
                throw .inConflict(name: name.text)
            }
            if content.kind == .r2 { names.append(name) }
        }
        return names
    }

    private func sets(in entries: [NamedContent]) throws(SecretStoreError) -> [R2Credentials] {
        let folder = try folder()
        return try entries.map { entry throws(SecretStoreError) in
            guard var set = R2Credentials(entry.content) else {
                throw .undecodable(name: entry.name.text, type: SecretKey<R2Credentials>.typeName)
            }
            set.listedName = entry.name.part(after: folder)
            return set
        }
    }
}

import VaultCore
import VaultMigration
import VaultText

#if canImport(FoundationEssentials)
    import FoundationEssentials
#else
    import Foundation
#endif

extension SecretTransaction {
    mutating func loadSets() throws -> [R2Credentials] {
        var entries: [NamedContent] = []
        for name in try setNames() {
            if let content = try changes.content(name, in: .shared) { entries.append(NamedContent(name, content)) }
        }
        // The names are in order, and the sort is stable.
        entries.sort { $0.content.metadata.position ?? .max < $1.content.metadata.position ?? .max }
        return try sets(in: entries)
    }

    mutating func replaceSets(with sets: [R2Credentials]) throws {
        let entries: [NamedContent]
        let folder = try folder()
        do { entries = try SetList.entries(for: sets.map { ($0.listedName, $0.content) }, prefix: folder) } catch {
            guard case .refused(let cause) = error.cause else {
                throw SecretStoreError.invalidInput(reason: error.description)
            }
            throw SecretStoreError(cause)
        }
        let kept = Set(entries.map(\.name))
        for name in try setNames() where !kept.contains(name) { try store(nil, at: name) }
        for var entry in entries {
            if let stored = try changes.entry(entry.name, in: .shared)?.current() {
                guard stored.kind == .r2 else { throw SecretStoreError.wrongKind(name: entry.name.text) }
                let position = entry.content.metadata.position
                entry.content.metadata = stored.metadata
                entry.content.metadata.position = position
            }
            try store(entry.content, at: entry.name)
        }
    }

    mutating func addSets(inLegacy json: Data) throws -> [R2Credentials] {
        let entries: [NamedContent]
        let folder = try folder()
        do { entries = try Import(Bytes(json), format: .legacy, prefix: folder).entries } catch {
            throw SecretStoreError.invalidInput(reason: "the legacy store cannot be read: \(error.description)")
        }
        for entry in entries {
            guard let stored = try changes.content(entry.name, in: .shared) else {
                try store(entry.content, at: entry.name)
                continue
            }
            guard stored.kind == .r2, stored.fields == entry.content.fields else {
                throw SecretStoreError.alreadyExists(name: entry.name.text)
            }
        }
        return try sets(in: entries)
    }

    private mutating func setNames() throws -> [EntryName] {
        var names: [EntryName] = []
        for name in try changes.names(prefix: folder() + "r2/", in: .shared) {
            if try changes.entry(name, in: .shared)?.current()?.kind == .r2 { names.append(name) }
        }
        return names
    }

    private func sets(in entries: [NamedContent]) throws -> [R2Credentials] {
        let folder = try folder()
        return try entries.map { entry in
            guard var set = R2Credentials(entry.content) else {
                throw SecretStoreError.undecodable(name: entry.name.text, type: SecretKey<R2Credentials>.typeName)
            }
            set.listedName = entry.name.part(after: folder)
            return set
        }
    }
}

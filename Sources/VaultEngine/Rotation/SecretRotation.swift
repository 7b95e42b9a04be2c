import VaultCore
import VaultText

/// The distinct secrets of some shared entries, to be replaced one at a time. Making one changes nothing.
package struct SecretRotation {
    /// Why an entry is not dealt with here.
    package enum Obstacle: CaseIterable, Sendable { case r2Set, otherSet, conflict, sealed, readOnly, setting }

    /// In the order of their first entries.
    package private(set) var secrets: [HeldSecret] = []
    package private(set) var obstacles: [Obstacle: [EntryName]] = [:]
    private let store: Store
    private var places: [Bytes: Int] = [:]

    /// Without selectors, takes the secrets that a removed member could read. Entries that hold the same secret come
    /// along, since they would otherwise keep a value that is about to stop working.
    package init(_ selectors: [EntrySelector], in store: Store) throws {
        self.store = store
        let all = try store.entries(in: .shared).map(\.entry)
        let picked: Set<EntryName>
        if selectors.isEmpty {
            let exposure = store.exposure
            picked = Set(all.filter(exposure.includes).map(\.name))
        } else {
            picked = Set(try store.select(selectors, in: .shared).map(\.entry.name))
        }
        for entry in all where picked.contains(entry.name) { try add(entry, isPicked: true) }
        for entry in all where !picked.contains(entry.name) { try add(entry, isPicked: false) }
    }

    /// Stores each new value wherever the old one is, in one write. Returns the entries that someone else has changed
    /// since, which stay as they left them.
    package func replace(_ changes: [(secret: HeldSecret, new: Bytes)]) throws -> [EntryName] {
        var byEntry: [EntryName: [(old: Field, new: Bytes)]] = [:]
        for (secret, new) in changes {
            for holder in secret.holders {
                byEntry[holder.name, default: []].append((holder.field, secret.value(of: holder, with: new)))
            }
        }
        return try store.transact { transaction in
            try byEntry.sorted { $0.key < $1.key }.compactMap { name, fields in
                guard var content = try transaction.content(name),
                    fields.allSatisfy({ content[$0.old.name] == $0.old.value })
                else { return name }
                for (old, new) in fields { content[old.name] = new }
                try transaction.put(content, at: name)
                return nil
            }
        }
    }

    private mutating func add(_ entry: Entry, isPicked: Bool) throws {
        guard var content = entry.heads.compactMap(\.content).last else { return }
        var obstacle = obstacle(to: entry, content)
        if isPicked, obstacle == nil {
            do { content = try store.unprotected(content, of: entry.name) } catch VaultError.locked {
                obstacle = .sealed
            }
        }
        var isTouched = isPicked
        for field in content.secretFields where content.protection == nil && obstacle != .setting {
            let secret = field.comparableValues.last ?? field.value
            // Two switches or two blanks are not one secret.
            var place = field.comparableValues.isEmpty ? nil : places[secret]
            if place == nil, isPicked, obstacle == nil {
                place = secrets.count
                places[secret] = place
                secrets.append(HeldSecret(secret: secret))
            }
            guard let place else { continue }
            isTouched = true
            if obstacle == nil { secrets[place].holders.append(HeldSecret.Holder(name: entry.name, field: field)) }
            if field.comparableValues.isEmpty || !field.takesRandomWord(in: entry.name) {
                secrets[place].canBeGenerated = false
            }
        }
        if let obstacle, isTouched { obstacles[obstacle, default: []].append(entry.name) }
    }

    private func obstacle(to entry: Entry, _ content: Content) -> Obstacle? {
        if entry.isTaggedNotSecret { return .setting }
        if entry.status == .conflict { return .conflict }
        if (try? store.requireWriting(entry.name, in: .shared)) == nil { return .readOnly }
        return content.kind == .secret ? nil : content.isForR2 ? .r2Set : .otherSet
    }
}

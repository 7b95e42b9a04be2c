import VaultText

/// A prefix of names that ends in `/`, or the root, which is empty and covers every name. Folders compare by their bytes.
package struct Folder: Hashable, Comparable, Sendable, CustomStringConvertible {
    package static var root: Folder { Folder(bytes: []) }

    let bytes: Bytes

    private init(bytes: Bytes) { self.bytes = bytes }

    /// Normalises to NFC and checks the rules. The last `/` may be left out.
    package init(_ text: String) throws(VaultError) {
        let name = text.utf8.last == .slash ? String(decoding: text.utf8.dropLast(), as: UTF8.self) : text
        bytes = Bytes(try EntryName(name).text.utf8) + [.slash]
        try Limit.nameBytes.check(bytes.count)
    }

    /// A folder as a file holds it.
    init?(stored text: String) {
        bytes = Bytes(text.utf8)
        guard bytes.last == .slash, Label.isValid(text),
            EntryName(stored: String(decoding: bytes.dropLast(), as: UTF8.self)) != nil
        else { return nil }
    }

    package var text: String { String(decoding: bytes, as: UTF8.self) }
    /// The root is shown as `/`.
    package var description: String { bytes.isEmpty ? "/" : text }

    /// Every folder above this one but the root, the longest first.
    var enclosing: [Folder] {
        bytes.indices.dropLast().reversed().filter { bytes[$0] == .slash }.map { Folder(bytes: Bytes(bytes[...$0])) }
    }

    func covers(_ name: some Sequence<UInt8>) -> Bool { name.starts(with: bytes) }
    func covers(_ other: Folder) -> Bool { covers(other.bytes) }

    /// An array would be hashed a byte at a time.
    package func hash(into hasher: inout Hasher) { bytes.withUnsafeBytes { hasher.combine(bytes: $0) } }

    package static func < (left: Folder, right: Folder) -> Bool { left.bytes.lexicographicallyPrecedes(right.bytes) }
}

/// The folders that have a section, in ascending order. Each name belongs to the longest that covers it.
package struct Layout: Sendable {
    package let folders: [Folder]
    /// For each folder, the index of the longest other one that covers it.
    private let parents: [Int]

    init(_ folders: some Sequence<Folder>) {
        // Without a `Set`, whose first use would slow every command.
        self.folders = folders.sorted().reduce(into: [.root]) { if $0.last != $1 { $0.append($1) } }
        var parents: [Int] = []
        for (index, folder) in self.folders.enumerated() {
            var parent = max(index - 1, 0)
            while !self.folders[parent].covers(folder) { parent = parents[parent] }
            parents.append(parent)
        }
        self.parents = parents
    }

    func index(holding name: some Collection<UInt8>) -> Int {
        guard folders.count > 1 else { return 0 }
        var index = firstIndex(below: folders.count) { name.lexicographicallyPrecedes(folders[$0].bytes) } - 1
        while !folders[index].covers(name) { index = parents[index] }
        return index
    }

    package func folder(holding name: EntryName) -> Folder { folders[index(holding: name.text.utf8)] }
    func folder(holding folder: Folder) -> Folder { folders[index(holding: folder.bytes)] }

    /// The folders that are cut out of the one at `index`.
    func children(of index: Int) -> [Folder] {
        folders.indices.filter { $0 > 0 && parents[$0] == index }.map { folders[$0] }
    }
}

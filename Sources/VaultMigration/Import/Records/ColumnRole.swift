/// What a column of a table, or a key in a list of objects, means.
package enum ColumnRole: Hashable, Sendable {
    case title, folder, username, password, url, otp, note
    /// A field, and the user name too where there is no other.
    case email
    /// The key of a folder that the file lists elsewhere.
    case folderId
    case tags
    /// A yes or no, kept as a tag.
    case flag(String)
    /// A yes or no: the item was deleted.
    case trash
    /// The exporter's `states` say what each value means.
    case state
    /// Fields that the user named.
    case customFields
    /// Of no known meaning, so kept under its header.
    case field
    /// The other tool's own records, which mean nothing here.
    case bookkeeping
    /// May matter to the user, but has no place in an entry.
    case unkept

    /// Those that a user can give to a column.
    package static let choices: [(name: String, role: ColumnRole)] = [
        ("title", .title), ("folder", .folder), ("username", .username), ("password", .password), ("url", .url),
        ("otp", .otp), ("note", .note),
    ]

    /// The field that the role fills.
    var fieldName: String? {
        switch self {
        case .password: "value"
        case .username: "username"
        case .url: "url"
        case .otp: "otp"
        default: nil
        }
    }
}

/// The user's word on what a column means.
package struct ColumnChoice: Equatable, Sendable {
    package let role: ColumnRole
    package let header: String

    package init(_ role: ColumnRole, header: String) {
        self.role = role
        self.header = header
    }
}

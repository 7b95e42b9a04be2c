/// The settings of rclone's S3 backend that a set may carry as fields.
package enum RcloneSetting {
    /// Whoever may write to a vault chooses a set's fields, so only known settings reach rclone. Left out are those
    /// that read a file or run a program (`env_auth`, `profile`, `shared_credentials_file`, `global.…`) and
    /// `sdk_log_mode`, which prints keys.
    package static func isPassedOn(_ name: String) -> Bool {
        switch name {
        case "acl", "bucket_acl", "chunk_size", "copy_cutoff", "decompress", "directory_bucket", "directory_markers",
            "disable_checksum", "disable_http2", "download_url", "encoding", "force_path_style",
            "ibm_resource_instance_id", "leave_parts_on_error", "list_chunk", "list_url_encode", "list_version",
            "location_constraint", "max_upload_parts", "memory_pool_flush_time", "memory_pool_use_mmap", "might_gzip",
            "no_check_bucket", "no_head", "no_head_object", "no_system_metadata", "provider", "requester_pays",
            "role_arn", "role_session_duration", "role_session_name", "server_side_encryption", "sign_accept_encoding",
            "sse_customer_algorithm", "sse_customer_key_md5", "sse_kms_key_id", "storage_class", "sts_endpoint",
            "upload_concurrency", "upload_cutoff", "use_accelerate_endpoint", "use_accept_encoding_gzip",
            "use_already_exists", "use_arn_region", "use_data_integrity_protections", "use_dual_stack",
            "use_multipart_etag", "use_multipart_uploads", "use_presigned_request", "use_unsigned_payload", "use_x_id",
            "v2_auth", "version_at", "version_deleted", "versions":
            true
        default: isSecret(name)
        }
    }

    package static func isSecret(_ name: String) -> Bool {
        switch name {
        case "sse_customer_key", "sse_customer_key_base64", "ibm_api_key", "role_external_id": true
        default: false
        }
    }
}

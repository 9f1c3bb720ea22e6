//! The IR, its passes and its interpreter. Internal to lanepipe, with no stable interface.
